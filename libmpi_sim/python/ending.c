/* How a Python program ends: by an exception, or at its last line. */
#include <stdlib.h>
#include <string.h>

#include "libmpi_sim/python/python.h"

void python_keep_error(const struct finding_record *error)
{
    free(atomic_exchange(&python()->error, allocate_copy(error, 1, sizeof *error)));
}

/* Python would go on to MPI_Finalize, and leave the other ranks to wait for this one. */
void python_end_on_exception(PyObject *arguments)
{
    union {
        struct exception_record record;
        char space[sizeof(struct exception_record) + PYTHON_TEXT_BYTES];
    } entry = {.record = {.rank = process->host.rank}};
    struct exception_record *record = &entry.record;
    OWNED PyObject *description = helper_call("exceptions", "describe", "O", arguments);
    PyObject *place;
    const char *summary, *traceback;
    if (!description ||
        !PyArg_ParseTuple(description, "Oiyy", &place, &record->kind, &summary, &traceback)) {
        PyErr_Clear();
        return;
    }
    record->time_ns = process->device ? process->device->now_ns() : 0;
    record->place = site_record(place, FUNCTION_NONE);
    snprintf(record->summary, sizeof record->summary, "%s", summary);
    snprintf(record->traceback, PYTHON_TEXT_BYTES, "%s", traceback);
    struct finding_record *kept =
        record->kind == EXCEPTION_FROM_MPI ? atomic_exchange(&python()->error, NULL) : NULL;
    if (kept)
        report(kept);
    else
        process_record(RECORD_EXCEPTION, record, sizeof *record + strlen(record->traceback) + 1);
    free(kept);
    Py_DecRef(helper_call("exceptions", "give_last_word", "O", arguments));
    ending_fail(STATUS_ERROR_FOUND);
}

static PyObject *end_quickly(PyObject *self, PyObject *unused)
{
    (void)self, (void)unused;
    bool may_skip = !python()->may_fail && own_process_id() == process->pid;
    OWNED PyObject *rest = may_skip ? helper_call("start", "end_quickly", "()") : NULL;
    if (rest && PyObject_CallObject(rest, NULL))
        exit(EXIT_SUCCESS);
    PyErr_Clear();
    return Py_BuildValue("");
}

PyObject *python_quick_ending(void)
{
    static struct python_method method = {"end_quickly", end_quickly, PY_METHOD_WITHOUT_ARGUMENTS,
                                          NULL};
    return PyCFunction_NewEx(&method, NULL, NULL);
}
