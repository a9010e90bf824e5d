/* gcc's OpenMP entry points, for a simulated rank. The launcher loads this module ahead of libgomp,
 * whose threads wait in ways that the simulator cannot see.
 *
 * Every entry point holds the turn while it works, so nothing here is atomic. */
#pragma once

#include <stdbool.h>
#include <sys/param.h>

#include "libmpi_sim/thread_services.h"

/* The compiler chose the names and the signatures, and no header declares them. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define ENTRY_POINT __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

typedef unsigned long long wide;

/* As omp_sched_t. */
enum schedule {
    SCHEDULE_RUNTIME,
    SCHEDULE_STATIC,
    SCHEDULE_DYNAMIC,
    SCHEDULE_GUIDED,
    SCHEDULE_AUTO
};

/* The internal control variables that each task has. */
struct settings {
    int threads, most_active_levels, chunk;
    enum schedule schedule;
    bool is_dynamic;
};

struct task_group {
    struct task_group *outer;
    int unfinished;
};

struct dependence {
    const void *address;
    bool writes;
};

struct task {
    struct task *parent, *next; /* among the team's that are unfinished, the oldest first */
    struct task_group *group;   /* that it, and then its new children, count in */
    struct settings settings;
    void (*routine)(void *), *data;
    int unfinished_children, references, blockers, dependence_count;
    bool is_started, is_final, is_explicit, is_shared; /* the last: the team has it */
    struct dependence *dependences;
};

/* A loop, `sections` or `single`. Iterations are numbered from 0. */
struct shared_work {
    struct shared_work *next;
    wide number, start, step, count, chunk, given, ordered;
    enum schedule schedule;
    bool is_ordered;
    int threads_left;
};

struct team {
    int size, level, active_level;
    struct member *members, *outer;
    void (*routine)(void *), *data;
    const void *caller;
    struct shared_work *works; /* that some member has yet to finish, the oldest first */
    int arrived, finished, members_left;
    int last_taker; /* of work that any member may take, since the last barrier */
    void *copied;   /* by `copyprivate` */
    unsigned round;
    char barrier_keys[2];
    struct task *tasks, **last_task;
    int task_count;
};

/* A thread's place in a team. */
struct member {
    struct team *team;
    int number;
    struct task implicit, *task;
    struct shared_work *work;
    wide works_begun, chunks_taken, first, end; /* the last two are of its present chunk */
};

/* settings.c */
extern const struct thread_services *services;
/* Gives ENTRY_REFUSED in a process that is no rank, whose teams then have one thread. */
enum thread_entry openmp_enter(const void *caller);
void openmp_leave(enum thread_entry entry);
struct settings settings_initial(void);
/* Those of a new team's tasks. */
struct settings settings_inside(struct settings outer, int level);
int settings_thread_limit(void);
size_t settings_stack_bytes(void);
void *openmp_allocate(size_t bytes, size_t alignment) __attribute__((returns_nonnull));
_Noreturn void openmp_give_up(const char *name);

/* teams.c */
struct member *own_member(void);
/* `first` is NULL, or work that the whole team begins with. The caller has not entered. */
void team_run(void (*routine)(void *), void *data, unsigned size, const struct shared_work *first,
              const void *caller);
/* It gives the turn up while it runs tasks. */
void team_barrier(enum thread_entry *entry, const void *caller);

/* sharing.c */
/* Returns whether the caller is the first to come. */
bool work_begin(struct member *self, const struct shared_work *description);
void work_end(struct member *self);

/* tasks.c */
/* Runs a task that is ready: any, or else a child of `parent` or one of `group`. Returns whether
 * there was one. */
bool tasks_run_one(const struct task *parent, const struct task_group *group,
                   enum thread_entry *entry, const void *caller);
