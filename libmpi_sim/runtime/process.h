/* A rank's library state, all behind one pointer. */
#pragma once

#include <limits.h>
#include <pthread.h>
#include <sys/queue.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/key_set.h"
#include "libmpi_sim/runtime/object.h"
#include "libmpi_sim/state.h"

enum {
    CONTEXT_PAIRS = 1 << (CONTEXT_BITS - 1),
    REMEMBERED_COLLECTIVES = 64,
    REMEMBERED_TEXTS = 64,
    KEPT_WILDCARDS = 16,
    VISITED_SITES = 128
};

/* For what the instrumented parts of a program call. */
#define HOOK __attribute__((visibility("default")))

enum launcher {
    LAUNCHED_BY_MPISIM,
    LAUNCHED_FOR_MPISIM, /* by srun or mpirun, to which mpisim handed over */
    LAUNCHED_ALONE,      /* nobody is watching, so the rank has its own findings shown */
};

TAILQ_HEAD(request_list, request);

/* What MPI_T tells a tool of, as it happens. */
enum tool_event { TOOL_EVENT_BUFFERED_SEND, TOOL_EVENT_COMMUNICATOR, TOOL_EVENT_COUNT };

/* What a program that was compiled for another MPI needs, beyond having its arguments converted. */
struct other_abi {
    uint32_t generations;   /* so many of a handle fit in one of its own */
    int buffered_overhead;  /* its MPI_BSEND_OVERHEAD */
    int default_block_size; /* its MPI_DISTRIBUTE_DFLT_DARG, since ours is a size that it may mean
                             */
    int (*rank_as_given)(int rank);
    int (*safety_for_tool)(int safety);
};

struct process {
    struct device_host host;           /* first: see state.h */
    const struct device *device;       /* NULL in a real run until MPI_Init */
    struct verifier *verifier;         /* NULL unless this is an execution of a check */
    int any_source, any_tag;           /* as the program was compiled to write them */
    const struct other_abi *other_abi; /* NULL unless the library is a stand-in */
    struct job_memory memory;
    enum launcher launcher;
    int job_file;
    pid_t pid;
    enum rank_phase phase;       /* of the library, which MPI_Init or a session starts */
    enum rank_phase world_phase; /* by MPI_Init and MPI_Finalize alone */
    int sessions_open;
    bool closes_at_exit, is_closed; /* see init/lifecycle.c */
    pthread_mutex_t startup_lock;
    struct call_site initialized_at, finalized_at;
    int thread_level; /* the highest that has been granted */
    int world_thread_level, device_thread_level;
    pthread_t main_thread;
    _Atomic int threads_seen;
    atomic_flag is_stopping;
    struct module_record **modules;
    int64_t module_count, module_capacity;
    struct call_site shortcut; /* a call that is under way without being in `calls` */
    struct call *calls;        /* the outermost call of each thread that is in one */

    struct handle_table handles;
    struct comm *world, *self;
    LIST_HEAD(, comm) comms;
    uint64_t comm_serial;
    uint16_t *context_pairs; /* that are in use, in order */
    int64_t contexts_taken, context_capacity;

    struct request_list requests;   /* started and not yet concluded */
    struct request_list background; /* advanced by every wait and poll */
    struct request_list abandoned;  /* freed by the program while active */
    size_t abandoned_count, abandoned_sweep_at;
    bool advancing_background, background_was_missed;
    LIST_HEAD(, attached_buffer) attached;
    struct attached_buffer *lent;
    int persistent_collectives_recorded;
    struct workspace *spare_workspaces[2];
    struct collective_entry *unentered; /* the latest REMEMBERED_COLLECTIVES, in a real run */
    uint64_t unentered_count;

    struct added_error *added_errors;
    int added_error_count, last_error_code;
    int64_t added_error_capacity;
    struct datatype *byte, *f90_types;
    struct algorithm_choice algorithms;
    LIST_HEAD(, window) windows;
    uint64_t one_sided_serial;
    struct representation_rules *representations;
    MPI_Comm parent;
    int ports_opened, universe_size;

    pthread_mutex_t tool_lock; /* a real rank has no device, and so no other, before MPI_Init */
    int tool_users;
    struct issued *control_handles, *pvar_sessions, *registrations;
    void (*tell_tools)(enum tool_event event, int first, int second); /* NULL until one asks */
    struct MPI_T_event_instance_t *instance; /* that a tool is being told of */
    uint64_t messages_sent, bytes_sent;

    uint64_t traced_calls, next_output_look, pending_requests;
    uint64_t sampled_values;
    uint32_t samples_taken;
    struct sampler
        *spare_sampler; /* kept, or its remains would show in the program's next malloc */
    void (*look_at_windows)(uint64_t time_ns); /* NULL until there is one to trace */
    bool is_trace_paused;
    uint64_t *logged_texts;

    struct visits {
        int64_t sites_seen, capacity, latest;
        struct visit *table;
        uint64_t wildcard_count;
        struct wildcard_match *wildcards; /* the latest KEPT_WILDCARDS */
    } visits;
    struct call_site freed_at[HANDLE_KIND_COUNT]; /* the last call that freed such a handle */
    uint16_t freed_by[HANDLE_KIND_COUNT];         /* and its thread */
    struct call_site left_out_at; /* the last that made a communicator without this rank */
    bool knows_largest_tag;
    struct key_set findings_reported;
    bool has_news; /* something in the journal deserves a report */
};

static inline const struct job_settings *settings(void)
{
    return &process->host.job->settings;
}

/* For a finding, which must show the number that the program passed. */
static inline int rank_as_given(int rank)
{
    return rank < 0 && process->other_abi ? process->other_abi->rank_as_given(rank) : rank;
}

/* Calling getpid would count as the program's asking. */
static inline pid_t own_process_id(void)
{
    return (pid_t)syscall(SYS_getpid);
}

static inline void process_record(enum record_kind kind, const void *record, size_t bytes)
{
    journal_append(&process->host.journal, kind, record, bytes);
}

/* It errs towards no: the stack may be larger, and other memory is never this near. */
static inline bool is_on_main_stack(uintptr_t address)
{
    enum { BELOW_TOP = 8 << 20, ABOVE_TOP = 1 << 16 };
    return process->host.stack_top + ABOVE_TOP - address < BELOW_TOP;
}

static inline void raise_tool_event(enum tool_event event, int first, int second)
{
    if (process->tell_tools)
        process->tell_tools(event, first, second);
}

/* A file of this installation, named relative to the library's folder. */
void process_installed_path(char path[PATH_MAX], const char *relative);

static inline bool send_at_once(uint32_t context, int source, int tag, int to, const void *data,
                                uint64_t bytes)
{
    return process->device->send_at_once &&
           process->device->send_at_once(context, source, tag, to, data, bytes);
}
