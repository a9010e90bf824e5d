#include "libmpi_sim/python/start.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "job/bulk_fork.h"
#include "libmpi_sim/python/python.h"

static void *call_begins(unsigned function)
{
    work_call_begins(function);
    return (void *)(uintptr_t)site_here(function).return_address;
}

/* gc.freeze has taken it too. The program's globals would never be collected, nor its files closed.
 */
static void thaw(PyObject *object)
{
    PyObject_GC_UnTrack(object);
    PyObject_GC_Track(object);
}

/* All of this is shared by the copies that are forked for ranks or executions. */
static void prepare(bool runs_file)
{
    helper_load();
    python()->offset_name = PyUnicode_InternFromString("f_lasti");
    if (python()->imports_early)
        dlopen(python()->module, RTLD_NOW);
    /* mpi4py asks for MPI's version and state as it loads, and every call looks at the job. */
    process->host.job = allocate(1, sizeof *process->host.job);
    Py_DecRef(helper_call("start", "prepare", "(iii)", python()->imports_early,
                          python()->is_checked, runs_file));
    free(process->host.job);
    process->host.job = NULL;
    thaw(PyImport_AddModule("__main__"));
    thaw(PyModule_GetDict(PyImport_AddModule("__main__")));
}

static void become_rank(void)
{
    /* A stand-in has chosen its own already. */
    int any_source = process->any_source, any_tag = process->any_tag;
    bool shares_input = getenv(BULK_FORK_VARIABLE);
    python()->join_job();
    if (process->other_abi) {
        process->any_source = any_source;
        process->any_tag = any_tag;
    }
    if (shares_input && process->host.rank > 0) {
        int nothing = open("/dev/null", O_RDONLY);
        dup2(nothing, STDIN_FILENO);
        close(nothing);
    }
}

static void start_program(bool runs_file)
{
    prepare(runs_file);
    become_rank();
    python()->stack_file = memfd_create("stack", MFD_CLOEXEC);
    Py_DecRef(helper_call("start", "begin", "(iiiiN)", !settings()->real, settings()->is_controlled,
                          python()->stack_file, STOP_SIGNAL, python_quick_ending()));
    if (settings()->is_controlled ||
        (!settings()->real && settings()->compute == COMPUTE_COUNTED)) {
        work_open();
        lines_follow();
    }
    Py_DecRef(helper_call("start", "finish_loading", "()"));
}

static int on_audit(const char *event, PyObject *arguments, void *unused)
{
    (void)unused;
    if (!python()->helper && strncmp(event, "cpython.run_", strlen("cpython.run_")) == 0)
        start_program(strcmp(event, "cpython.run_file") == 0);
    else if (strcmp(event, "sys.excepthook") == 0 && own_process_id() == process->pid)
        python_end_on_exception(arguments);
    else if (strcmp(event, "sys.settrace") == 0)
        python()->may_fail = true; /* a call of sys.exit would go unseen */
    return 0;
}

bool python_postpone(void (*join_job)(void))
{
    const char *description = getenv(PYTHON_VARIABLE);
    if (!description || !PySys_AddAuditHook)
        return false;
    struct python *self = allocate(1, sizeof *self);
    self->interpreter = (struct interpreter){.call_begins = call_begins,
                                             .call_ends = work_call_ends,
                                             .keep_error = python_keep_error,
                                             .last_line = site_of_last_line,
                                             .find_line = site_find_line,
                                             .loop_state = values_loop_state,
                                             .describe_object = values_describe_object,
                                             .check_buffer = values_check_buffer};
    self->join_job = join_job;
    int length = 0;
    sscanf(description, "%d,%d,%d,%n", &self->imports_early, &self->is_checked,
           &self->samples_lines, &length);
    self->module = strdup(description + length);
    process->host.interpreter = &self->interpreter;
    unsetenv(PYTHON_VARIABLE);
    return PySys_AddAuditHook(on_audit, NULL) == 0;
}
