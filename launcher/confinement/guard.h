/* What the parts of a sandbox's guard share. */
#pragma once

#include <glib.h>
#include <sys/types.h>

#include "base/resource_limits.h"
#include "launcher/confinement/sandbox.h"

enum { MOST_THREADS = 2500, BUILDING_SECONDS = 30 };

struct guard_request {
    const struct sandbox *sandbox; /* or NULL */
    char **words;
    const char *working_folder;
    struct limits limits;
    int streams[3]; /* files in memory */
    int caller;     /* a pipe whose other end closes when the caller has gone */
};

/* In memory that the guard shares with its caller. */
struct guard_report {
    int status;
    enum excess excess;
    struct phrase problem;
};

/* guard.c: in a process of its own. Returns when nothing of the command is left. */
void guard_run(const struct guard_request *request, struct guard_report *report);

/* usage.c: of all the caller's descendants. */
struct usage {
    double seconds; /* of processors, ended processes included */
    uint64_t memory_bytes;
    guint threads; /* nothing else is measured past MOST_THREADS */
    bool is_asleep, has_job;
};

struct usage usage_measure(void);
guint usage_threads_on_machine(void);

/* The rest return -1 or false with errno set. */

/* landlock.c: the rules are made outside, and entered in the forked child. */
int landlock_rules(const struct sandbox *sandbox);
bool landlock_enter(int rules);

/* refusals.c: returns the descriptor on which the kernel asks about the calls that it cannot judge.
 */
int refusals_enter(void);

/* questions.c: answers one. `group` is the process group that the command cannot leave. */
void question_answer(int questions, pid_t group, const char *folder);
