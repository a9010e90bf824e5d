/* One MPI call in progress: its place in the program, its trace events, and its failure. */
#pragma once

#include "libmpi_sim/runtime/process.h"
#include "model/function.h"

enum call_flags { CALL_TRACED = 1, CALL_POLLS = 2, CALL_ANYTIME = 4, CALL_PERSISTS = 8 };

struct call {
    struct call_site caller;
    unsigned flags;
    uint16_t thread;
    bool found_nothing;
    bool holds_device;
    bool is_from_fortran;
    uint64_t start_ns;
    struct event *entry;            /* in the journal, if the call is traced */
    struct call *outer;             /* when a callback of the program's calls MPI */
    struct call *next;              /* another thread's */
    struct object *error_target;    /* whose handler applies; see errhandler_invoke */
    struct finding_record *failure; /* why the call is about to return an error */
    const struct operation_record *probe;
};

#define current_call (this_thread()->call)

static inline void *program_address(void *return_address)
{
    const struct thread_state *thread = this_thread();
    return thread->fortran_caller    ? thread->fortran_caller
           : thread->stand_in_caller ? thread->stand_in_caller
                                     : return_address;
}

void call_begin(struct call *call, enum function function, unsigned flags, void *return_address);
int call_end(struct call *call, int error);

/* A real rank has no device to let in one thread at a time until MPI starts, so the calls that may
 * come before then go one by one through these. */
bool startup_lock(void);
void startup_unlock(const bool *is_locked);

/* The main thread is 0. The simulator numbers the others as they start, and else their first MPI
 * calls do. */
uint16_t thread_number(void);
void thread_take_number(uint16_t number);

/* Stamps the event with the time, rank, thread and current call, and adds it to the trace. */
void call_trace(struct event event);

/* For the calls that only report a stored value. Their rows in functions.def say which. */
int answer_int(int value, int *answer);
int answer_aint(MPI_Aint value, MPI_Aint *answer);

/* visits.c */
OUT_OF_LINE void visits_count(struct call_site caller);
void visits_note_wildcard(struct wildcard_match match);
void visits_record(void);

/* null_handles.c: adds to the current call's failure. */
void null_handle_explain(enum handle_kind kind, const char *null_name) RARELY;

/* position.c */
struct position_record position_here(enum position_state state);
void position_take_frames(struct position_record *position);
void position_record_with_frames(struct position_record *position);

/* report.c */

/* Says why the current call fails. The error handler decides what becomes of it. */
void fail_describe(const char *format, ...) PRINTF_LIKE(1) RARELY;
#define fail(error_class, ...) (fail_describe(__VA_ARGS__), (error_class))

/* The same, for a finding of another kind than an invalid argument. */
#define fail_as(finding_kind, error_class, ...) \
    (fail_describe(__VA_ARGS__), failure()->kind = (finding_kind), (error_class))

/* After fail: lets the caller change the finding, or add to it. */
struct finding_record *failure(void);
void fail_suggest(const char *format, ...) PRINTF_LIKE(1) RARELY;

struct finding_record finding_here(enum finding_kind kind, enum severity severity,
                                   struct phrase message);
void finding_add_place(struct finding_record *finding, int rank, struct call_site caller,
                       struct phrase detail);
void finding_explain_type_mismatch(struct finding_record *finding);

/* Whether this is the first finding of its kind at this call site. */
bool finding_is_new(enum finding_kind kind);
/* The same for any key. */
bool finding_is_first(uint64_t key);
void report(const struct finding_record *finding);
_Noreturn void report_and_stop(const struct finding_record *finding);
void report_removed_name(const char *name, const char *modern_name);

/* failing.c */
/* Flushes the output, and from then on ignores the launcher's signal to stop. */
void ending_begin(void);
void ending_show_own_findings(void);
void ending_stop_job(int status);
/* This rank stops the job, having recorded why. */
_Noreturn void ending_fail(int status);

/* The same, for a fault that is not the program's. */
OUT_OF_LINE _Noreturn void ending_give_up(struct phrase problem);
OUT_OF_LINE _Noreturn void ending_out_of_memory(void);
