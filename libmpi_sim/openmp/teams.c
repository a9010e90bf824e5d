/* Parallel regions, the pool of threads that serves them, and barriers. */
#include "libmpi_sim/openmp/openmp.h"

#include <stdlib.h>

struct worker {
    struct worker *next;
    struct member *member; /* NULL while it is in no team */
    const void *leader;    /* of its last team */
};

static struct worker *pool;
static int workers_in_teams;
static _Thread_local struct member *current;

/* A thread that is in no region is the only member of a team of its own. */
struct member *own_member(void)
{
    static _Thread_local struct member alone;
    static _Thread_local struct team outside;
    if (current)
        return current;
    outside = (struct team){.size = 1, .members = &alone, .last_task = &outside.tasks};
    alone =
        (struct member){&outside, .implicit.settings = settings_initial(), .task = &alone.implicit};
    return current = &alone;
}

/* The end of a region has a count of its own, since it does not stand in for a missed barrier. */
static void meet(int *arrived, enum thread_entry *entry, const void *caller)
{
    struct team *team = own_member()->team;
    if (team->size == 1 || !*entry)
        return;
    unsigned round = team->round;
    /* A quick thread may be at the next barrier before a slow one has left this. */
    const char *key = &team->barrier_keys[round % 2];
    services->release(key);
    ++*arrived;
    while (team->round == round) {
        if (tasks_run_one(NULL, NULL, entry, caller)) {
            services->release(key);
        } else if (team->round != round) {
            break;
        } else if (*arrived == team->size && team->task_count == 0) {
            *arrived = team->last_taker = 0;
            team->round++;
            services->wake_all(team);
        } else {
            services->wait(team, AWAITS_BARRIER);
        }
    }
    services->acquire(key, AWAITS_BARRIER);
}

void team_barrier(enum thread_entry *entry, const void *caller)
{
    meet(&own_member()->team->arrived, entry, caller);
    if (*entry)
        services->leave_barrier();
}

/* The last to leave frees the team. */
static void leave_team(struct team *team)
{
    if (--team->members_left > 0)
        return;
    for (size_t i = 0; team->size > 1 && i < sizeof team->barrier_keys; i++)
        services->forget(&team->barrier_keys[i]);
    if (team->size > 1)
        services->forget(&team->routine);
    free(team);
}

static void serve(struct member *member, enum thread_entry *entry)
{
    struct team *team = member->team;
    struct member *outer = current;
    current = member;
    if (team->size > 1)
        services->begin_region(team->size, member->number, team->caller);
    openmp_leave(*entry);
    team->routine(team->data);
    *entry = *entry ? openmp_enter(team->caller) : ENTRY_REFUSED;
    work_end(member);
    meet(&team->finished, entry, team->caller);
    if (team->size > 1 && *entry)
        services->end_region(team->size, member->number);
    current = outer;
}

static bool is_member_of(const struct worker *worker, const struct team *team)
{
    return worker->member && worker->member->team == team;
}

static void *work(void *argument)
{
    struct worker *self = argument;
    for (enum thread_entry entry = openmp_enter(NULL); entry;) {
        while (!self->member)
            services->wait(self, AWAITS_REGION);
        struct member *member = self->member;
        services->acquire(&member->team->routine, AWAITS_REGION);
        serve(member, &entry);
        if (self->member == member)
            self->member = NULL;
        leave_team(member->team);
    }
    return NULL;
}

/* A leader gets the same threads again, since their threadprivate variables last. */
static bool enlist(struct member *member)
{
    struct worker **link = &pool, *worker = NULL;
    const void *leader = &current;
    for (; *link && !worker; link = &(*link)->next)
        if (!(*link)->member && (*link)->leader == leader)
            worker = *link;
    if (!worker) {
        worker = openmp_allocate(sizeof *worker, 0);
        if (services->start(work, worker, settings_stack_bytes()) != 0) {
            free(worker);
            return false;
        }
        *link = worker;
    }
    worker->member = member;
    worker->leader = leader;
    services->wake_all(worker);
    return true;
}

static int size_for(const struct member *leader, unsigned wanted)
{
    const struct settings *settings = &leader->task->settings;
    int size = wanted ? (int)MIN(wanted, INT32_MAX) : settings->threads;
    return leader->team->active_level >= settings->most_active_levels
               ? 1
               : MAX(1, MIN(size, settings_thread_limit() - workers_in_teams));
}

static struct team *team_new(struct member *leader, int size)
{
    struct team *team = openmp_allocate(sizeof *team + (size_t)size * sizeof(struct member), 0);
    *team = (struct team){size,
                          leader->team->level + 1,
                          leader->team->active_level + (size > 1),
                          (struct member *)(team + 1),
                          leader,
                          .members_left = size,
                          .last_task = &team->tasks};
    struct settings settings = settings_inside(leader->task->settings, team->level);
    for (int number = 0; number < size; number++)
        team->members[number] = (struct member){
            team, number, {.settings = settings}, .task = &team->members[number].implicit};
    return team;
}

void team_run(void (*routine)(void *), void *data, unsigned size, const struct shared_work *first,
              const void *caller)
{
    /* If it shares nothing, gcc leaves the call in the line before the directive. */
    caller = data ? caller : (const char *)(uintptr_t)routine + 1;
    struct member *leader = own_member();
    enum thread_entry entry = size_for(leader, size) > 1 ? openmp_enter(caller) : ENTRY_REFUSED;
    /* Inside a callback the leader is in MPI, and could not let the others in. */
    struct team *team = team_new(leader, entry == ENTRY_FROM_PROGRAM ? size_for(leader, size) : 1);
    team->routine = routine;
    team->data = data;
    team->caller = caller;
    for (int number = 0; first && number < team->size; number++)
        work_begin(&team->members[number], first);
    int workers = team->size - 1;
    for (int number = 1; number <= workers; number++)
        if (!enlist(&team->members[number]))
            openmp_give_up(NULL);
    if (workers > 0) {
        workers_in_teams += workers;
        services->release(&team->routine);
    }
    serve(team->members, &entry);
    /* They may not have run since the barrier, but are free for the next region. */
    for (struct worker *worker = pool; worker && workers > 0; worker = worker->next)
        if (is_member_of(worker, team))
            worker->member = NULL;
    if (workers > 0)
        workers_in_teams -= workers;
    leave_team(team);
    openmp_leave(entry);
}

ENTRY_POINT void GOMP_parallel(void (*routine)(void *), void *data, unsigned size)
{
    team_run(routine, data, size, NULL, CALLER);
}

ENTRY_POINT void GOMP_barrier(void)
{
    if (own_member()->team->size == 1)
        return;
    enum thread_entry entry = openmp_enter(CALLER);
    team_barrier(&entry, CALLER);
    openmp_leave(entry);
}

/* Cancelling is off, as it is in libgomp without OMP_CANCELLATION. */
ENTRY_POINT bool GOMP_barrier_cancel(void)
{
    GOMP_barrier();
    return false;
}

ENTRY_POINT bool GOMP_cancel(void)
{
    return false;
}

ENTRY_POINT bool GOMP_cancellation_point(void)
{
    return false;
}
