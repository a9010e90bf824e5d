/* Loading helper/, and calling it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/single_threaded.h"
#include "libmpi_sim/python/python.h"

#define PACKAGE "_mpisim"

/* Of the calls into it that are under way. Another thread may run in the middle of one. */
static _Thread_local int helper_depth;

bool helper_is_running(void)
{
    return helper_depth > 0;
}

struct python_visit python_enter(void)
{
    struct python_visit visit = {.lock = PyGILState_Ensure()};
    PyErr_Fetch(&visit.type, &visit.value, &visit.traceback);
    return visit;
}

void python_leave(struct python_visit *visit)
{
    PyErr_Restore(visit->type, visit->value, visit->traceback);
    PyGILState_Release(visit->lock);
}

void python_release(PyObject **object)
{
    Py_DecRef(*object);
}

/* Another thread could hold the interpreter's lock while it waits for the turn. */
bool python_is_free(void)
{
    return is_single_threaded() && Py_IsInitialized();
}

void helper_load(void)
{
    char path[PATH_MAX], *text = NULL;
    process_installed_path(path, "python/__init__.py");
    FILE *file = fopen(path, "re");
    if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0) {
        fprintf(stderr, "mpisim: %s: %s\n", path, strerror(errno));
        _exit(STATUS_USAGE);
    }
    fclose(file);
    OWNED PyObject *code = Py_CompileString(text, path, PY_FILE_INPUT);
    free(text);
    if (!code || !(python()->helper = PyImport_ExecCodeModuleEx(PACKAGE, code, path))) {
        PyErr_Print();
        _exit(STATUS_USAGE);
    }
}

static PyObject *helper_module(const char *name)
{
    /* An import puts it there. */
    PyObject *module = PyDict_GetItemString(PyModule_GetDict(python()->helper), name);
    char whole[PYTHON_NAME_BYTES];
    if (module)
        return module;
    snprintf(whole, sizeof whole, PACKAGE ".%s", name);
    return PyImport_ImportModule(whole);
}

PyObject *helper_call(const char *module_name, const char *function, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    OWNED PyObject *arguments = Py_VaBuildValue(format, list);
    va_end(list);
    helper_depth++;
    PyObject *module = arguments ? helper_module(module_name) : NULL;
    OWNED PyObject *callable = module ? PyObject_GetAttrString(module, function) : NULL;
    PyObject *result = callable ? PyObject_CallObject(callable, arguments) : NULL;
    helper_depth--;
    PyErr_Clear();
    return result;
}
