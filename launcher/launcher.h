/* The launcher: from a request for a job to the facts about its run.
 *
 * A job on this machine is supervised here (local_job.h). A real one on several machines is handed
 * over to srun, mpirun or prterun (handover.h). Errors are returned: nothing here ends the process.
 */
#pragma once

#include "base/tools/folder.h"
#include "launcher/build/program.h"
#include "model/tools/machine.h"
#include "tracer/facts.h"

enum { MOST_REAL_RANKS = 1 << SOURCE_BITS };

enum launcher_kind {
    LAUNCHER_AUTO,
    LAUNCHER_LOCAL,
    LAUNCHER_SRUN,
    LAUNCHER_MPIRUN,
    LAUNCHER_PRTERUN,
    LAUNCHER_COUNT
};
extern const char *const launcher_names[LAUNCHER_COUNT];

enum rank_kind { RANK_KIND_AUTO, RANK_KIND_PROCESS, RANK_KIND_LIGHT, RANK_KIND_COUNT };

struct launch_request {
    struct job_settings settings;
    GArray *programs;
    GPtrArray *exports; /* NAME=value */
    struct build_request build;
    struct machine_request wanted;
    enum launcher_kind launcher;
    enum rank_kind rank_kind;
    const char *algorithms, *launcher_flags, *coprocessor_program, *working_folder;
    int debugged_rank; /* or -1 */
    double time_limit; /* in seconds, or 0 */
    bool tags_output, is_unbound, may_oversubscribe;
    bool may_be_plain;           /* a program need not use MPI */
    bool forbids_bulk_fork;      /* so that no two ranks have the same addresses */
    bool has_keeper;             /* see keeper.h */
    const struct replay *replay; /* of a controlled run */

    /* For a job that is run many times; else NULL. */
    struct isolation *isolation;
    struct fork_servers *fork_servers;
    bool is_quiet; /* the isolation keeps the ranks' output */

    /* Worked out from the rest, by request_place and request_build. */
    struct machine *machine; /* NULL in a real run */
    struct program native;   /* what runs on coprocessors, if it has an executable */
};

static inline struct program *program_at(const struct launch_request *request, guint index)
{
    return &g_array_index(request->programs, struct program, index);
}

/* What a job leaves behind. */
struct run {
    struct facts *facts;
    GArray *memories; /* of job_memory, to which the facts refer */
    /* There is nothing to diagnose or save, but only a status: the program was a plain one, or this
     * is the keeper and no rank had started. */
    bool is_empty;
    int status;
};

/* Builds the programs and runs them to their end. The ranks must have been placed. */
bool launch_job(struct launch_request *request, struct run *run, struct phrase *problem);

/* Its steps, for a caller that runs a job many times. */
/* Puts the ranks on the modelled machine. It is called again when their number has changed. */
bool request_place(struct launch_request *request, struct phrase *problem);
/* Whether this installation has all that the job needs. */
bool request_is_possible(const struct launch_request *request, struct phrase *problem);
/* Finds or compiles the programs of a job on this machine, unless that has been done. */
bool request_build(struct launch_request *request, struct phrase *problem);
bool request_prints_addresses(const struct launch_request *request);
struct run run_new(const struct launch_request *request);
void run_clear(struct run *run);
/* Returns the file of the job's memory, which the caller closes, or -1. */
int launch_locally(const struct launch_request *request, struct run *run, struct phrase *problem);

/* Where it is on PATH, leaving out our own mpirun, or NULL. The caller frees it. */
char *launcher_path(enum launcher_kind launcher);
/* Those that UCX can use here, or NULL if it does not start. The caller frees it. */
char *transports_available(void);
/* What a shell would give for a status from waitpid. */
int shell_status(int wait_status);
