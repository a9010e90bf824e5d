/* A rank that is a Python interpreter. helper/, which runs in it, knows the program's source and
 * values; the files here ask it, and write down the answers. */
#pragma once

#include "libmpi_sim/instrumentation/block_counter.h"
#include "libmpi_sim/interpreter.h"
#include "libmpi_sim/python/c_api.h"
#include "libmpi_sim/runtime/call.h"
#include "libmpi_sim/verify.h"

enum { CACHED_SITES = 256, CACHED_CODES = 256 };

/* NumPy's PyDataMem_Handler. */
struct array_allocator {
    char name[127];
    uint8_t version;
    void *context;
    void *(*allocate)(void *context, size_t bytes);
    void *(*allocate_zeros)(void *context, size_t count, size_t bytes);
    void *reallocate, *release;
};

struct python {
    struct interpreter interpreter; /* first, since the host points to it */
    void (*join_job)(void);
    int imports_early, is_checked, samples_lines;
    char *module;                         /* the path of mpi4py's */
    PyObject *helper;                     /* NULL until the program is about to start */
    struct finding_record *_Atomic error; /* the last that a call has returned */
    bool may_fail;                        /* with an exit status that only Python knows */

    PyObject *offset_name;
    struct cached_site {
        PyObject *code;
        long offset;
        struct call_site caller;
    } sites[CACHED_SITES];
    struct cached_code {
        PyObject *code;
        char *path; /* NULL for a library's */
    } codes[CACHED_CODES];
    struct last_line { /* of the program's own that the main thread has begun */
        PyObject *code;
        int number;
        char path[PATH_MAX];
    } last_line;
    struct key_set recorded_sites, examined;
    int objects_described;
    int stack_file; /* into which Python's faulthandler writes */

    struct python_work {
        pthread_t thread; /* whose work is counted */
        uint64_t costs_ps[WORK_KINDS];
        uint64_t instructions, next_pause, sampled, sample_period;
        PyObject *import_code;
        int import_depth;
        struct array_allocator numpy_allocator, own_allocator;
        bool is_counted, is_timed;
        uint64_t used_ns, resumed_ns, calls;
    } work;
};

static inline struct python *python(void)
{
    return (struct python *)process->host.interpreter;
}

/* helper.c */
/* Holds the interpreter's lock, and keeps an exception that is under way. */
struct python_visit {
    int lock;
    PyObject *type, *value, *traceback;
};

struct python_visit python_enter(void);
void python_leave(struct python_visit *visit);
#define PYTHON_VISIT \
    __attribute__((cleanup(python_leave), unused)) struct python_visit visit = python_enter()

void python_release(PyObject **object);
#define OWNED __attribute__((cleanup(python_release)))

/* Whether Python code may run while the rank holds the turn. */
bool python_is_free(void);
void helper_load(void);
/* Calls one of its functions with a tuple in Py_BuildValue's format. NULL if it fails. */
PyObject *helper_call(const char *module, const char *function, const char *format, ...);
bool helper_is_running(void);

/* ending.c */
void python_keep_error(const struct finding_record *error);
/* With the arguments of the audit event sys.excepthook. It returns only if it cannot do that. */
void python_end_on_exception(PyObject *arguments);
/* A function for atexit, which spares a check most of the interpreter's own ending. */
PyObject *python_quick_ending(void);

/* lines.c */
void lines_follow(void);

/* sites.c */
/* From the helper's description of a place. An empty site if there is none. */
struct call_site site_record(PyObject *description, unsigned function);
struct call_site site_here(unsigned function);
struct call_site site_of_last_line(unsigned function);
void site_find_line(struct position_record *position);

/* work.c */
void work_open(void);
void work_line_begins(void);
void work_follow_imports(PyObject *code, bool is_entered);
void work_call_begins(unsigned function);
void work_call_ends(void);

/* values.c */
uint64_t values_loop_state(bool has_read_clock_or_file);
int values_describe_object(const void *pickle, size_t bytes);
void values_check_buffer(const struct stream *stream, int64_t bytes);
