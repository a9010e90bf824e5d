/* The part of CPython's interface that is used here. It is the same from Python 3.9 on, so no
 * header of any one version is needed. The references are weak, and null in other programs. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <sys/types.h>

#define PYTHON_API __attribute__((weak, visibility("default")))

typedef struct python_object PyObject;
typedef int audit_function(const char *event, PyObject *arguments, void *context);
typedef int trace_function(PyObject *context, PyObject *frame, int what, PyObject *argument);

struct python_method {
    const char *name;
    PyObject *(*function)(PyObject *self, PyObject *unused);
    int flags;
    const char *help;
};

enum { PY_FILE_INPUT = 257, PY_METHOD_WITHOUT_ARGUMENTS = 4, PY_BUFFER_READ = 0x100 };
enum { PY_TRACE_CALL, PY_TRACE_EXCEPTION, PY_TRACE_LINE, PY_TRACE_RETURN };

/* NOLINTBEGIN: Python chose the names */
PYTHON_API int PySys_AddAuditHook(audit_function *hook, void *context);
PYTHON_API int Py_IsInitialized(void);
PYTHON_API int PyGILState_Ensure(void);
PYTHON_API void PyGILState_Release(int state);
PYTHON_API PyObject *PyEval_GetFrame(void);
PYTHON_API PyObject *PyFrame_GetCode(PyObject *frame);
PYTHON_API void PyEval_SetTrace(trace_function *function, PyObject *context);
PYTHON_API int PyFrame_GetLineNumber(PyObject *frame);
PYTHON_API void Py_IncRef(PyObject *object);
PYTHON_API void Py_DecRef(PyObject *object);
PYTHON_API PyObject *Py_CompileString(const char *text, const char *path, int start);
PYTHON_API PyObject *PyImport_ExecCodeModuleEx(const char *name, PyObject *code, const char *path);
PYTHON_API PyObject *PyImport_ImportModule(const char *name);
PYTHON_API PyObject *PyImport_AddModule(const char *name);
PYTHON_API PyObject *PyModule_GetDict(PyObject *module);
PYTHON_API PyObject *PyDict_GetItemString(PyObject *dictionary, const char *key);
PYTHON_API void PyObject_GC_Track(void *object);
PYTHON_API void PyObject_GC_UnTrack(void *object);
PYTHON_API PyObject *PyCFunction_NewEx(struct python_method *method, PyObject *self,
                                       PyObject *module);
PYTHON_API ssize_t PyList_Size(PyObject *list);
PYTHON_API PyObject *PyList_GetItem(PyObject *list, ssize_t index);
PYTHON_API PyObject *PyTuple_GetItem(PyObject *tuple, ssize_t index);
PYTHON_API PyObject *Py_BuildValue(const char *format, ...);
PYTHON_API int PyErr_GivenExceptionMatches(PyObject *given, PyObject *wanted);
PYTHON_API extern PyObject *PyExc_SystemExit;
PYTHON_API PyObject *PyUnicode_InternFromString(const char *text);
PYTHON_API PyObject *PyObject_GetAttr(PyObject *object, PyObject *name);
PYTHON_API PyObject *PyObject_GetAttrString(PyObject *object, const char *name);
PYTHON_API PyObject *PyObject_CallObject(PyObject *callable, PyObject *arguments);
PYTHON_API PyObject *Py_VaBuildValue(const char *format, va_list arguments);
PYTHON_API int PyArg_ParseTuple(PyObject *tuple, const char *format, ...);
PYTHON_API long PyLong_AsLong(PyObject *number);
PYTHON_API PyObject *PyMemoryView_FromMemory(const void *memory, ssize_t bytes, int flags);
PYTHON_API void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
PYTHON_API PyObject *PyCapsule_New(void *pointer, const char *name, void *destructor);
PYTHON_API void PyErr_Fetch(PyObject **type, PyObject **value, PyObject **traceback);
PYTHON_API void PyErr_Restore(PyObject *type, PyObject *value, PyObject *traceback);
PYTHON_API void PyErr_Clear(void);
PYTHON_API void PyErr_Print(void);
/* NOLINTEND */
