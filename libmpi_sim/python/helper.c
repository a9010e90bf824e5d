/* Loading rank.py, and calling it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/single_threaded.h"
#include "libmpi_sim/python/python.h"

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
    process_installed_path(path, "rank.py");
    FILE *file = fopen(path, "re");
    if (!file || getdelim(&text, &(size_t){0}, '\0', file) < 0) {
        fprintf(stderr, "mpisim: %s: %s\n", path, strerror(errno));
        _exit(STATUS_USAGE);
    }
    fclose(file);
    OWNED PyObject *code = Py_CompileString(text, path, PY_FILE_INPUT);
    free(text);
    if (!code || !(python()->helper = PyImport_ExecCodeModule("_mpisim", code))) {
        PyErr_Print();
        _exit(STATUS_USAGE);
    }
}

PyObject *helper_call(const char *function, const char *format, ...)
{
    va_list list;
    va_start(list, format);
    OWNED PyObject *arguments = Py_VaBuildValue(format, list);
    va_end(list);
    OWNED PyObject *callable =
        arguments ? PyObject_GetAttrString(python()->helper, function) : NULL;
    python()->helper_depth++;
    PyObject *result = callable ? PyObject_CallObject(callable, arguments) : NULL;
    python()->helper_depth--;
    PyErr_Clear();
    return result;
}
