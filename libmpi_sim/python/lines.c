/* Follows the lines that the main thread runs. */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "libmpi_sim/python/python.h"

/* A line in a loop is examined only so often, since that takes far longer than running it. */
enum { LOOKS_AT_A_LINE = 16 };

/* NULL unless the code is the program's own. */
static const char *own_path_of(PyObject *code)
{
    struct cached_code *cached = &python()->codes[hash_pair((uintptr_t)code, 0) % CACHED_CODES];
    if (cached->code == code)
        return cached->path;
    OWNED PyObject *answer = helper_call("places", "own_path", "(O)", code);
    const char *path = NULL;
    if (answer && !PyArg_ParseTuple(answer, "y", &path))
        PyErr_Clear();
    /* The reference keeps its address from being used again. */
    Py_IncRef(code);
    Py_DecRef(cached->code);
    free(cached->path);
    *cached = (struct cached_code){code, path ? strdup(path) : NULL};
    return cached->path;
}

static void check_peers(PyObject *frame)
{
    OWNED PyObject *answer = helper_call("accesses", "peer_below_zero", "(O)", frame);
    const char *name;
    if (!answer || !PyArg_ParseTuple(answer, "s", &name)) {
        PyErr_Clear();
        return;
    }
    struct finding_record finding =
        finding_here(FINDING_INVALID_ARGUMENT, SEVERITY_ERROR,
                     phrase("%s is computed as -1, which is no rank", name));
    finding.place_count = 0;
    finding_add_place(&finding, process->host.rank, site_of_last_line(FUNCTION_NONE),
                      (struct phrase){""});
    finding.why = phrase("Open MPI takes -1 for MPI_ANY_SOURCE and MPICH for MPI_PROC_NULL, so the "
                         "program does different things on the two.");
    finding.fix = phrase("if the rank has no neighbour on that side, use MPI_PROC_NULL; in a ring, "
                         "wrap round with %s.",
                         "% size");
    report(&finding);
}

static void check_arrays(PyObject *frame)
{
    OWNED PyObject *list = helper_call("accesses", "of_arrays", "(O)", frame);
    long start, bytes, count, stride;
    int is_store;
    for (ssize_t i = 0; list && i < PyList_Size(list); i++)
        if (PyArg_ParseTuple(PyList_GetItem(list, i), "llllp", &start, &bytes, &count, &stride,
                             &is_store))
            verify_access(start, bytes, count, stride, is_store, site_of_last_line(FUNCTION_NONE));
}

static void check_line(PyObject *frame, uint64_t line)
{
    if (key_set_add(&python()->examined, line))
        check_peers(frame);
    if (!verify_has_claims() || !python()->work.own_allocator.allocate)
        return;
    /* The last look is marked first, so that a line which has had all costs one search. */
    uint64_t look = key_set_has(&python()->examined, line + LOOKS_AT_A_LINE) ? LOOKS_AT_A_LINE : 0;
    while (++look <= LOOKS_AT_A_LINE && !key_set_add(&python()->examined, line + look))
        continue;
    if (look <= LOOKS_AT_A_LINE)
        check_arrays(frame);
}

static void on_line(PyObject *frame, PyObject *code)
{
    const char *path = own_path_of(code);
    if (!path)
        return;
    struct last_line *last = &python()->last_line;
    if (last->code != code)
        snprintf(last->path, sizeof last->path, "%s", path);
    last->code = code;
    last->number = PyFrame_GetLineNumber(frame);
    if (verify_is_on() && process->phase == RANK_INITIALIZED && !current_call && python_is_free())
        check_line(frame, hash_pair((uintptr_t)code, (uint64_t)last->number));
}

static int on_trace(PyObject *context, PyObject *frame, int what, PyObject *argument)
{
    (void)context;
    if (helper_is_running())
        return 0;
    OWNED PyObject *code = PyFrame_GetCode(frame);
    if (what == PY_TRACE_LINE) {
        work_line_begins();
        on_line(frame, code);
    } else if (what == PY_TRACE_EXCEPTION) {
        python()->may_fail |=
            PyErr_GivenExceptionMatches(PyTuple_GetItem(argument, 0), PyExc_SystemExit);
    } else {
        work_follow_imports(code, what == PY_TRACE_CALL);
    }
    return 0;
}

void lines_follow(void)
{
    PyEval_SetTrace(on_trace, NULL);
    python()->may_fail = false;
}
