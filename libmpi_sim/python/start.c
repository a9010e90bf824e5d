#include "libmpi_sim/python/start.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "libmpi_sim/python/python.h"

static void keep_error(const struct finding_record *error, const struct finding_record *note)
{
    struct returned_error kept = {*error, note != NULL, note ? *note : *error};
    free(atomic_exchange(&python()->error, allocate_copy(&kept, 1, sizeof kept)));
}

/* The program goes on, so it has caught the exception that mpi4py made of the error. */
static void forgive_error(void)
{
    struct returned_error *kept = atomic_exchange(&python()->error, NULL);
    if (kept && kept->is_new)
        report(&kept->note);
    free(kept);
}

static void *call_begins(unsigned function)
{
    if (python()->error && function != FUNCTION_ERROR_CLASS && function != FUNCTION_ERROR_STRING)
        forgive_error();
    work_call_begins(function);
    return (void *)(uintptr_t)site_here(function).return_address;
}

static void start_program(void)
{
    helper_load();
    python()->offset_name = PyUnicode_InternFromString("f_lasti");
    Py_DecRef(helper_call("prepare", "(i)", python()->imports_early));
    /* A stand-in has chosen its own already. */
    int any_source = process->any_source, any_tag = process->any_tag;
    python()->join_job();
    if (process->other_abi) {
        process->any_source = any_source;
        process->any_tag = any_tag;
    }
    python()->stack_file = memfd_create("stack", MFD_CLOEXEC);
    Py_DecRef(helper_call("begin", "(iiii)", !settings()->real, settings()->is_controlled,
                          python()->stack_file, STOP_SIGNAL));
    if (!settings()->real && settings()->compute == COMPUTE_COUNTED)
        work_start_counting();
}

/* Python would go on to MPI_Finalize, and leave the other ranks to wait for this one. */
static void end_on_exception(PyObject *arguments)
{
    union {
        struct exception_record record;
        char space[sizeof(struct exception_record) + PYTHON_TEXT_BYTES];
    } entry = {.record = {.rank = process->host.rank}};
    struct exception_record *record = &entry.record;
    OWNED PyObject *description = helper_call("describe_exception", "O", arguments);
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
    struct returned_error *kept =
        record->kind == EXCEPTION_FROM_MPI ? atomic_exchange(&python()->error, NULL) : NULL;
    if (kept)
        report(&kept->error);
    else
        process_record(RECORD_EXCEPTION, record, sizeof *record + strlen(record->traceback) + 1);
    free(kept);
    Py_DecRef(helper_call("give_last_word", "O", arguments));
    ending_fail(STATUS_ERROR_FOUND);
}

static int on_audit(const char *event, PyObject *arguments, void *unused)
{
    (void)unused;
    if (!python()->helper && strncmp(event, "cpython.run_", strlen("cpython.run_")) == 0)
        start_program();
    else if (strcmp(event, "sys.excepthook") == 0 && own_process_id() == process->pid)
        end_on_exception(arguments);
    return 0;
}

bool python_postpone(void (*join_job)(void))
{
    const char *words = getenv(PYTHON_VARIABLE);
    if (!words || !PySys_AddAuditHook)
        return false;
    struct python *self = allocate(1, sizeof *self);
    self->interpreter = (struct interpreter){.call_begins = call_begins,
                                             .call_ends = work_call_ends,
                                             .keep_error = keep_error,
                                             .find_line = site_find_line,
                                             .loop_state = values_loop_state,
                                             .describe_object = values_describe_object,
                                             .check_buffer = values_check_buffer};
    self->join_job = join_job;
    self->imports_early = strstr(words, PYTHON_IMPORTS_EARLY);
    self->samples_lines = strstr(words, PYTHON_SAMPLES_LINES);
    process->host.interpreter = &self->interpreter;
    unsetenv(PYTHON_VARIABLE);
    return PySys_AddAuditHook(on_audit, NULL) == 0;
}
