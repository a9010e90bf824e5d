/* The memory that a launcher shares with its ranks.
 *
 * One sparse file holds three parts, each mapped behind its own guard pages: the job page below,
 * the journal (job/journal.h) and the simulator's arena. A program that scribbles on the arena
 * therefore still gets its report. */
#pragma once

#include <signal.h>

#include "job/collective_table.h"
#include "job/light.h"
#include "job/names.h"
#include "job/replay.h"
#include "job/spawn.h"
#include "model/algorithm.h"
#include "model/choice.h"

/* "RANK,DESCRIPTOR", set by a launcher on the same machine. */
#define JOB_FILE_NAME "mpisim-job"
#define JOB_VARIABLE "MPISIM_JOB"
/* Set beside it for a process that forks so many ranks, from RANK on, and leaves. */
#define BULK_FORK_VARIABLE "MPISIM_BULK_FORK"
/* Has the loader look up every function at the start. Looking up later costs each forked rank
 * time, and leaves litter on the stack that shifts from run to run and would show in a trace. */
#define BINDING_VARIABLE "LD_BIND_NOW"
#define OUR_BINDING "mpisim"
/* Set when another launcher starts the ranks: each keeps a job file of its own in this folder. */
#define JOB_FOLDER_VARIABLE "MPISIM_JOB_FOLDER"
#define TRACED_VARIABLE "MPISIM_TRACED"
#define EAGER_LIMIT_VARIABLE "MPISIM_EAGER_LIMIT"
#define ALGORITHM_VARIABLE "MPISIM_ALGORITHM"
#define SHAPE_VARIABLE "MPISIM_SHAPE"

/* srun and mpirun both pass this one on. A rank answers by saying where it is, and leaves. */
#define STOP_SIGNAL SIGUSR2
/* Sent to the launcher by rank 0 once the library is loaded, and by a rank that wants to spawn. */
#define HELLO_SIGNAL SIGUSR1

/* On one machine, over a job's whole life. */
enum { MOST_LOCAL_PROCESSES = 20000 };

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A nanosecond of computing, on a core of the speed that its costs are stated for. */
enum { USUAL_BLOCK_PS = 1000, USUAL_MEGAHERTZ = 2500 };

enum compute_clock { COMPUTE_COUNTED, COMPUTE_MEASURED, COMPUTE_FREE };

struct job_settings {
    int32_t size; /* grows as processes are spawned */
    bool real;
    bool traced;
    bool is_light;        /* the ranks are coroutines of one process */
    bool is_controlled;   /* by the explorer, which follows the job's replay */
    bool shares_cores;    /* there are more ranks than cores */
    bool output_is_piped; /* through the launcher, which must drain it before the turn passes */
    bool keeps_output;    /* for the trace */
    enum send_mode standard_mode; /* what the program's standard sends are treated as */
    enum compute_clock compute;
    bool needs_times; /* so computing that cannot be counted is measured; a rank may set it */
    uint64_t
        eager_limit; /* of a real run; in the simulator, the one that most pairs of ranks have */
    int shape[AXES]; /* of the torus that the first world fills, one rank to a node, or zeros */
    int32_t thread_room; /* in a controlled run's clocks, for each rank's threads but the first */
    uint64_t system_buffer;
    uint64_t seed;
    uint64_t poll_budget;
    struct algorithm_choice algorithms;
    struct picks picks;
};

extern const struct job_settings default_job_settings;

enum rank_phase { RANK_ABSENT, RANK_LOADED, RANK_INITIALIZED, RANK_FINALIZED };

struct job_rank {                         /* Processors fetch cache lines in pairs. */
    alignas(128) _Atomic uint32_t wakeup; /* the futex on which a simulated rank is parked */
    _Atomic uint32_t sleepers;
    _Atomic int32_t pid;
    _Atomic uint8_t phase;
    _Atomic bool ended;
    _Atomic bool stop_now;
    bool is_light, is_gone;
    _Atomic bool requests_turn; /* one of its threads wants a turn that it does not have */
    _Atomic bool has_threads;   /* any of which may call MPI while another waits */
    _Atomic bool threads_run_freely, has_ready_sibling; /* see libmpi_sim/sim/threads/threads.h */
    _Atomic uint32_t threads_inside;
    _Atomic int32_t running_thread; /* the kernel's id of it, if there are several */
    uint16_t cores;                 /* of the platform, that it has to itself; 0 for any number */
    _Atomic bool has_printed;       /* since `output_piece` began */
    _Atomic uint32_t output_piece;
    int32_t node;      /* of the platform */
    uint32_t block_ps; /* what that nanosecond takes there */
    char host_name[HOST_NAME_BYTES];
    int32_t application;             /* which of the programs given to the launcher it runs */
    int32_t world_first, world_size; /* the processes of its MPI_COMM_WORLD */
    int32_t parent;                  /* the process that spawned it, unless `world_first` is 0 */
    int32_t first_forked;            /* whose record of loaded code holds for it too, or 0 */
    bool in_call;
    struct call_site last_call; /* all that is known of a rank that is killed outright */
    uint64_t clock_ns;

    /* Set by the launcher. */
    bool left_by_itself;
    uint8_t exit_status;
    uint8_t killed_by; /* a signal that was not the launcher's doing */
};

enum job_stop {
    JOB_RUNNING,
    JOB_FAILED, /* a rank found an error, crashed or aborted */
    JOB_DEADLOCKED,
    JOB_POLLS_IN_VAIN,
    JOB_TIMED_OUT,
    JOB_INTERRUPTED,
    JOB_REPLAY_DIVERGED, /* a deviation turned out to be impossible */
};

/* Who may run in the simulator. A larger value is TURN_IN_PROGRAM plus the rank that holds the turn
 * while it runs its own code; only then can the turn be lent. */
enum { TURN_VACANT, TURN_IN_LIBRARY, TURN_IN_PROGRAM };

/* What a wakeup can hold, besides the number of one parked thread. */
enum {
    WAKEUP_NONE,
    WAKEUP_FOR_REQUESTER,
    WAKEUP_TAKE_VACANT_TURN,
    WAKEUP_WITHOUT_TURN,
    WAKEUP_FIRST_WAITER
};

struct job {
    uint64_t layout; /* guards against a library and a launcher from different builds */
    uint64_t page_bytes, journal_bytes, arena_bytes;
    int32_t launcher_pid;
    int32_t most_processes; /* for which the arena has room */
    uint64_t usable_bytes;  /* of the journal, and of the arena */

    uint64_t identity; /* tells the job from others that run at the same time */

    struct job_settings settings;
    struct platform platform;
    _Atomic uint32_t stop;
    _Atomic bool unrepeatable;         /* the order of the ranks has depended on real time */
    _Atomic bool has_threads;          /* in some rank, whether or not they call MPI */
    _Atomic bool has_free_threads;     /* which the simulator does not schedule */
    _Atomic bool may_vary;             /* a rank has used something that differs from run to run */
    _Atomic bool has_measured_instead; /* of counting */
    alignas(64) _Atomic uint32_t turn;
    _Atomic int32_t turn_holder;
    _Atomic bool is_turn_requested;
    _Atomic bool has_no_events; /* and that is why the turn is vacant */

    _Atomic uint64_t calls_entered; /* lets the launcher see that the run is moving */
    struct light_run light;
    struct collective_table collectives;
    struct spawn_request spawn_request;
    struct name_table names;
    struct replay_result result;
    struct replay replay;
    struct job_rank ranks[];
};

struct job_memory {
    struct job *job;
    void *journal;
    void *arena;
    uint64_t journal_bytes; /* that are mapped */
};

/* Each returns false with errno set. `file` is an empty file or memfd. */
bool job_create(struct job_memory *memory, int file, const struct job_settings *settings);
bool job_attach(struct job_memory *memory, int file);
/* valgrind reads all memory that it can when a process ends, so most is closed off under it. */
void job_shrink_for_valgrind(struct job_memory *memory);
/* Among many ranks, a page fault in each for each small page is much of a run's time. */
void job_use_huge_pages(const struct job *job, void *start, uint64_t bytes);
/* The same, whatever the size of the job. */
void job_collapse_pages(void *start, uint64_t bytes);
/* For a job that has ended. A check holds several, and address space may be limited. */
void job_release_unused(struct job_memory *memory, uint64_t journal_bytes);
/* The user's limit that has made the job's memory smaller than usual, or -1. */
int job_limiting_resource(void);
void job_detach(struct job_memory *memory);

/* The first reason given is the one that counts. */
void job_stop(struct job *job, enum job_stop reason);

void job_send_wakeup(struct job_rank *rank, uint32_t wakeup);

/* Passes it only if the rank holds none. */
bool job_offer_wakeup(struct job_rank *rank, uint32_t wakeup);

/* Sleeps while the wakeup holds `seen`, or until a signal comes. It may sleep through a wakeup that
 * is another thread's. */
void job_await_wakeup(struct job_rank *rank, uint32_t seen, uint32_t own);

/* Returns once the launcher has read all that this process has written to its pipes. */
void job_await_forwarded_output(const struct job_rank *own);
