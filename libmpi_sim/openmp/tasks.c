/* Tasks, their dependences, and `taskloop`. */
#include "libmpi_sim/openmp/openmp.h"

#include <stdlib.h>
#include <string.h>

/* The compiler's. */
enum {
    TASK_IS_FINAL = 1 << 1,
    TASK_DEPENDS = 1 << 3,
    TASK_GOES_UP = 1 << 8,
    TASK_HAS_GRAIN = 1 << 9,
    TASK_IF = 1 << 10,
    TASK_HAS_NO_GROUP = 1 << 11,
    TASK_IS_STRICT = 1 << 14,
    DEPENDS_TO_READ = 1,
};

/* As in libgomp, a thread that has made so many for each member runs the next itself. */
enum { MOST_TASKS_PER_THREAD = 64 };

struct task_request {
    void (*routine)(void *), *data, (*copy)(void *, void *);
    long bytes, alignment;
    unsigned flags;
    bool may_defer;
    void **dependences;
    const wide *bounds; /* of its part of a loop, or NULL */
    const void *caller;
};

/* The list is a count, the number that write, and the addresses with those first. Since OpenMP 5 it
 * may instead be 0, a count, three numbers (that write, exclude one another, and read), the
 * addresses in that order, and then objects that each hold an address and a kind. */
static void read_dependences(struct task *task, void **list)
{
    bool is_old = list[0] != NULL;
    size_t count = (size_t)list[!is_old],
           writers = is_old ? (size_t)list[1] : (size_t)list[2] + (size_t)list[3],
           plain = is_old ? count : writers + (size_t)list[4];
    void **items = list + (is_old ? 2 : 5);
    task->dependences = openmp_allocate(count * sizeof *task->dependences, 0);
    task->dependence_count = (int)count;
    for (size_t i = 0; i < count; i++) {
        void **object = items[i];
        task->dependences[i] =
            i < plain ? (struct dependence){items[i], i < writers}
                      : (struct dependence){object[0], (uintptr_t)object[1] != DEPENDS_TO_READ};
    }
}

static bool conflict(const struct task *one, const struct task *other)
{
    for (int i = 0; one->parent == other->parent && i < one->dependence_count; i++)
        for (int j = 0; j < other->dependence_count; j++)
            if (one->dependences[i].address == other->dependences[j].address &&
                (one->dependences[i].writes || other->dependences[j].writes))
                return true;
    return false;
}

/* Keys that no object has, for the tasks that have read an address and for those that wrote it. */
static const void *key_of(const struct dependence *dependence, bool writes)
{
    return (const void *)((uintptr_t)dependence->address | (uintptr_t)(2 + writes) << 62);
}

static void drop(struct task *task)
{
    while (task->is_explicit && --task->references == 0) {
        struct task *parent = task->parent;
        if (task->is_shared) {
            services->forget(task);
            services->forget(&task->unfinished_children);
        }
        free(task->dependences);
        free(task->data);
        free(task);
        task = parent;
    }
}

static void finish(struct team *team, struct task *task)
{
    struct task **link = &team->tasks;
    while (*link != task)
        link = &(*link)->next;
    if (!(*link = task->next))
        team->last_task = link;
    team->task_count--;
    for (struct task *later = task->next; later && task->dependence_count; later = later->next)
        later->blockers -= conflict(task, later);
    for (int i = 0; i < task->dependence_count; i++)
        services->release(key_of(&task->dependences[i], task->dependences[i].writes));
    task->parent->unfinished_children--;
    services->release(&task->parent->unfinished_children);
    if (task->group) {
        task->group->unfinished--;
        services->release(task->group);
    }
    services->wake_all(team);
}

static void run(struct task *task, enum thread_entry *entry, const void *caller)
{
    struct member *self = own_member();
    struct task *outer = self->task;
    task->is_started = true;
    if (task->is_shared) {
        services->acquire(task, AWAITS_TASKS);
        for (int i = 0; i < task->dependence_count; i++)
            for (int writes = !task->dependences[i].writes; writes < 2; writes++)
                services->acquire(key_of(&task->dependences[i], writes), AWAITS_TASKS);
    }
    self->task = task;
    openmp_leave(*entry);
    if (task->routine)
        task->routine(task->data);
    *entry = *entry ? openmp_enter(caller) : ENTRY_REFUSED;
    self->task = outer;
    if (task->is_shared && *entry) {
        services->catch_up();
        finish(self->team, task);
    }
    drop(task);
}

static bool is_in_group(const struct task *task, const struct task_group *group)
{
    const struct task_group *own = task->group;
    while (own && own != group)
        own = own->outer;
    return own;
}

static struct task *first_ready(const struct task *parent, const struct task_group *group)
{
    for (struct task *task = own_member()->team->tasks; task; task = task->next)
        if (!task->is_started && task->blockers == 0 &&
            (!parent || task->parent == parent || (group && is_in_group(task, group))))
            return task;
    return NULL;
}

bool tasks_run_one(const struct task *parent, const struct task_group *group,
                   enum thread_entry *entry, const void *caller)
{
    struct member *self = own_member();
    unsigned round = self->team->round;
    if (!first_ready(parent, group))
        return false;
    services->approach_work(self->team->last_taker == self->number);
    struct task *task = self->team->round == round ? first_ready(parent, group) : NULL;
    if (task) {
        self->team->last_taker = self->number;
        run(task, entry, caller);
    }
    return task;
}

static void help_until_none(const int *left, const struct task_group *group,
                            enum thread_entry *entry, const void *caller)
{
    struct member *self = own_member();
    while (*left > 0)
        if (!tasks_run_one(self->task, group, entry, caller) && *left > 0)
            services->wait(self->team, AWAITS_TASKS);
}

static struct task *task_new(const struct task_request *request)
{
    struct task *parent = own_member()->task, *task = openmp_allocate(sizeof *task, 0);
    *task =
        (struct task){.parent = parent,
                      .group = parent->group,
                      .settings = parent->settings,
                      .routine = request->routine,
                      .data = openmp_allocate((size_t)request->bytes, (size_t)request->alignment),
                      .references = 1,
                      .is_final = parent->is_final || request->flags & TASK_IS_FINAL,
                      .is_explicit = true};
    if (request->copy)
        request->copy(task->data, request->data);
    else if (request->bytes)
        memcpy(task->data, request->data, (size_t)request->bytes);
    if (request->bounds)
        memcpy(task->data, request->bounds, 2 * sizeof *request->bounds);
    if (request->flags & TASK_DEPENDS && request->dependences)
        read_dependences(task, request->dependences);
    return task;
}

static void share(struct team *team, struct task *task)
{
    for (const struct task *earlier = team->tasks; earlier && task->dependence_count;
         earlier = earlier->next)
        task->blockers += conflict(earlier, task);
    task->is_shared = true;
    *team->last_task = task;
    team->last_task = &task->next;
    team->task_count++;
    task->parent->unfinished_children++;
    if (task->group)
        task->group->unfinished++;
    services->release(task);
}

static void create(const struct task_request *request)
{
    struct team *team = own_member()->team;
    struct task *task = task_new(request);
    enum thread_entry entry = team->size > 1 ? openmp_enter(request->caller) : ENTRY_REFUSED;
    task->parent->references++;
    if (entry) {
        services->catch_up();
        share(team, task);
    }
    if (entry && request->may_defer && !task->parent->is_final &&
        team->task_count <= MOST_TASKS_PER_THREAD * team->size) {
        services->wake_all(team);
    } else {
        task->is_started = true;
        help_until_none(&task->blockers, NULL, &entry, request->caller);
        run(task, &entry, request->caller);
    }
    openmp_leave(entry);
}

ENTRY_POINT void GOMP_task(void (*routine)(void *), void *data, void (*copy)(void *, void *),
                           long bytes, long alignment, bool may_defer, unsigned flags,
                           void **dependences)
{
    create(&(struct task_request){routine, data, copy, bytes, alignment, flags, may_defer,
                                  dependences, NULL, CALLER});
}

ENTRY_POINT void GOMP_taskwait_depend(void **dependences)
{
    create(&(struct task_request){
        .flags = TASK_DEPENDS, .dependences = dependences, .caller = CALLER});
}

ENTRY_POINT void GOMP_taskwait(void)
{
    struct member *self = own_member();
    enum thread_entry entry = self->team->size > 1 ? openmp_enter(CALLER) : ENTRY_REFUSED;
    if (!entry)
        return;
    help_until_none(&self->task->unfinished_children, NULL, &entry, CALLER);
    services->acquire(&self->task->unfinished_children, AWAITS_TASKS);
    openmp_leave(entry);
}

/* As in libgomp, the thread goes on with the same task. */
ENTRY_POINT void GOMP_taskyield(void)
{
}

ENTRY_POINT void GOMP_taskgroup_start(void)
{
    struct task *task = own_member()->task;
    struct task_group *group = openmp_allocate(sizeof *group, 0);
    group->outer = task->group;
    task->group = group;
}

static void end_group(const void *caller)
{
    struct member *self = own_member();
    struct task_group *group = self->task->group;
    enum thread_entry entry = self->team->size > 1 ? openmp_enter(caller) : ENTRY_REFUSED;
    if (entry) {
        help_until_none(&group->unfinished, group, &entry, caller);
        services->acquire(group, AWAITS_TASKS);
        services->forget(group);
    }
    self->task->group = group->outer;
    openmp_leave(entry);
    free(group);
}

ENTRY_POINT void GOMP_taskgroup_end(void)
{
    end_group(CALLER);
}

/* `wanted` is a number of tasks, or of iterations in each. */
static void divide_loop(struct task_request request, wide wanted, wide start, wide distance,
                        wide step)
{
    wide stride = request.flags & TASK_GOES_UP ? step : -step,
         left = distance ? (distance - 1) / stride + 1 : 0;
    bool has_grain = request.flags & TASK_HAS_GRAIN && wanted,
         is_strict = has_grain && request.flags & TASK_IS_STRICT;
    wide tasks = is_strict   ? (left + wanted - 1) / wanted
                 : has_grain ? MAX(left / wanted, 1)
                 : wanted    ? wanted
                             : (wide)own_member()->team->size;
    request.may_defer = request.flags & TASK_IF;
    if (!(request.flags & TASK_HAS_NO_GROUP))
        GOMP_taskgroup_start();
    for (; left > 0; tasks--) {
        wide count = is_strict ? MIN(left, wanted) : (left + tasks - 1) / tasks;
        request.bounds = (wide[]){start, start + count * step};
        create(&request);
        start += count * step;
        left -= count;
    }
    if (!(request.flags & TASK_HAS_NO_GROUP))
        end_group(request.caller);
}

#define TASKLOOP(name, type)                                                                       \
    ENTRY_POINT void name(void (*routine)(void *), void *data, void (*copy)(void *, void *),       \
                          long bytes, long alignment, unsigned flags, unsigned long wanted,        \
                          int priority, type start, type end, type step)                           \
    {                                                                                              \
        (void)priority;                                                                            \
        type low = flags & TASK_GOES_UP ? start : end, high = flags & TASK_GOES_UP ? end : start;  \
        divide_loop(                                                                               \
            (struct task_request){routine, data, copy, bytes, alignment, flags, .caller = CALLER}, \
            wanted, (wide)start, high > low ? (wide)high - (wide)low : 0, (wide)step);             \
    }

TASKLOOP(GOMP_taskloop, long)
TASKLOOP(GOMP_taskloop_ull, wide)
