/* A job on this machine: starting its ranks, watching over them, and ending them. */
#pragma once

#include <event2/event.h>
#include <sys/types.h>

#include "launcher/launcher.h"
#include "launcher/pmix/server.h"

/* A job whose ranks are this process's children. */
struct launch {
    const struct launch_request *request;
    struct facts *facts;
    struct job_memory memory;
    int job_file;
    const struct pmix_server *server; /* in a real run */
    struct event_base *events;
    struct forwarder *forwarder;

    const struct program **programs; /* by rank */
    GPtrArray *spawned_programs;
    pid_t *pids; /* 0 before a rank starts and after it is gone */
    GHashTable *ranks_by_pid;
    int started, running;
    struct phrase problem; /* why the job could not be started, or could not go on */

    gint64 started_at_us, stop_at_us, stopping_since_us;
    int next_to_stop;
    bool has_failed_bulk_fork;
    bool runs_plain_program; /* which mpiexec starts although it does not use MPI */
    int plain_status;
};

/* supervisor.c: starts the ranks, and returns when all have gone. */
void launch_supervise(struct launch *launch);
/* Calls `handler` on the signals that ask a run to stop, and on SIGCHLD. */
GPtrArray *watch_signals(struct event_base *events, event_callback_fn handler, void *context);

/* ranks.c */
/* Lets the job grow by ranks whose programs have been set. They are started later. */
void ranks_add_world(struct launch *launch, int first, int size, int parent);

/* Starts one or more. */
bool ranks_start_next(struct launch *launch);
/* The variables that make a program load this library, and those given with -x. */
char **rank_environment(char **environment, const struct launch_request *request,
                        const struct program *program);

/* light_job.c: `pids[0]` then holds all ranks. */
void light_job_prepare(struct launch *launch);
void light_job_stop(struct launch *launch);
/* So that it is repeated with processes. False if it cannot be. */
bool light_job_abandon(struct launch *launch, struct phrase reason);
/* Takes the status from waitpid. */
void light_job_note_end(struct launch *launch, int status);

/* spawning.c: returns false if the whole job must end, as when a source file does not compile. */
bool spawning_answer(struct launch *launch);
void spawned_program_free(void *program);

/* forwarder.c */
struct forwarder *forwarder_new(const struct launch *launch);
/* Returns the descriptor to which the rank should write, or -1. */
int forwarder_open(struct forwarder *forwarder, int rank, int stream);
/* The same for the packets of all light ranks. */
int forwarder_open_packets(struct forwarder *forwarder);
/* Shows a question to which rank 0 awaits the answer. False once nobody reads the output. */
bool forwarder_tick(struct forwarder *forwarder);
void forwarder_finish(struct forwarder *forwarder);

/* watchdog.c: keeps a simulation going when its turn is held by a rank that cannot use it. */
struct watchdog {
    uint64_t calls_seen, user_ticks, system_ticks;
    gint64 since_us;
    uint64_t user_ticks_at_call;
};

void watchdog_tick(struct watchdog *watchdog, struct launch *launch);
void watchdog_free_turn(struct launch *launch, int rank);
bool watchdog_sees_reading(pid_t pid);

/* pacing.c */
struct pacing {
    double next_notice_s;
    uint64_t journal_used, journal_ready;
};

void pacing_tick(struct pacing *pacing, const struct launch *launch);
