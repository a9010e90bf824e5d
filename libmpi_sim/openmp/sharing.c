/* Loops, `sections` and `single`: work that a team shares out. */
#include "libmpi_sim/openmp/openmp.h"

#include <stdlib.h>

/* A check gives each thread some of a loop's first chunks. */
enum { STEERED_CHUNKS = 2 };

void work_end(struct member *self)
{
    struct shared_work *work = self->work;
    self->work = NULL;
    if (!work || --work->threads_left > 0)
        return;
    self->team->works =
        work->next; /* it is the oldest, since all have been through those before it */
    if (self->team->size > 1)
        services->forget(work);
    free(work);
}

bool work_begin(struct member *self, const struct shared_work *description)
{
    work_end(self);
    struct shared_work **link = &self->team->works;
    wide number = self->works_begun++;
    while (*link && (*link)->number != number)
        link = &(*link)->next;
    bool is_first = !*link;
    if (is_first) {
        *link = openmp_allocate(sizeof **link, 0);
        **link = *description;
        (*link)->number = number;
        (*link)->threads_left = self->team->size;
    }
    self->work = *link;
    self->chunks_taken = self->first = self->end = 0;
    return is_first;
}

static bool is_begun(const struct member *self)
{
    const struct shared_work *work = self->team->works;
    while (work && work->number != self->works_begun)
        work = work->next;
    return work;
}

/* A team of one shares nothing, and needs no turn. */
static enum thread_entry enter_team(const void *caller)
{
    return own_member()->team->size > 1 ? openmp_enter(caller) : ENTRY_REFUSED;
}

static void await_ordered(const struct member *self)
{
    while (self->work->ordered != self->first)
        services->wait(self->work, AWAITS_ORDERED);
    services->acquire(self->work, AWAITS_ORDERED);
}

static void end_chunk(struct member *self)
{
    if (!self->work->is_ordered || self->first == self->end)
        return;
    await_ordered(self);
    self->work->ordered = self->end;
    services->wake_all(self->work);
}

static void take_static_chunk(struct member *self)
{
    const struct shared_work *work = self->work;
    wide size = (wide)self->team->size, number = (wide)self->number;
    wide share = work->count / size, extra = work->count % size;
    if (work->chunk)
        self->first = MIN(work->count, (self->chunks_taken * size + number) * work->chunk);
    else
        self->first = self->chunks_taken ? work->count : number * share + MIN(number, extra);
    self->end = self->first + MIN(work->count - self->first,
                                  work->chunk ? work->chunk : share + (number < extra));
}

static void take_dynamic_chunk(struct member *self, enum thread_entry entry)
{
    struct shared_work *work = self->work;
    if (entry && work->given < work->count && self->chunks_taken < STEERED_CHUNKS)
        services->approach_work(self->team->last_taker == self->number);
    else if (entry && work->given < work->count)
        services->catch_up();
    wide left = work->count - work->given, size = (wide)self->team->size,
         length = work->schedule == SCHEDULE_GUIDED ? (left + size - 1) / size : 1;
    self->team->last_taker = left ? self->number : self->team->last_taker;
    self->first = work->given;
    self->end = work->given += MIN(left, MAX(length, work->chunk));
}

static bool take_chunk(enum thread_entry entry, wide *first, wide *end)
{
    struct member *self = own_member();
    const struct shared_work *work = self->work;
    if (entry)
        end_chunk(self);
    if (work->schedule == SCHEDULE_STATIC)
        take_static_chunk(self);
    else
        take_dynamic_chunk(self, entry);
    self->chunks_taken++;
    *first = work->start + self->first * work->step;
    *end = work->start + self->end * work->step;
    openmp_leave(entry);
    return self->first < self->end;
}

static struct shared_work loop_of(enum schedule schedule, wide start, wide distance, wide step,
                                  wide chunk, bool goes_up)
{
    const struct settings *settings = &own_member()->task->settings;
    wide stride = goes_up ? step : -step;
    if (schedule == SCHEDULE_RUNTIME) {
        schedule = settings->schedule;
        chunk = schedule == SCHEDULE_AUTO ? 0 : (wide)settings->chunk;
    }
    return (struct shared_work){.start = start,
                                .step = step,
                                .count = distance ? (distance - 1) / stride + 1 : 0,
                                .chunk = chunk,
                                .schedule = schedule == SCHEDULE_AUTO ? SCHEDULE_STATIC : schedule};
}

static struct shared_work signed_loop(enum schedule schedule, long start, long end, long step,
                                      long chunk)
{
    wide distance = step > 0 ? (end > start ? (wide)end - (wide)start : 0)
                             : (start > end ? (wide)start - (wide)end : 0);
    return loop_of(schedule, (wide)start, distance, (wide)step, (wide)MAX(chunk, 0), step > 0);
}

static struct shared_work unsigned_loop(enum schedule schedule, bool goes_up, wide start, wide end,
                                        wide step, wide chunk)
{
    wide distance = goes_up ? end - MIN(start, end) : start - MIN(start, end);
    return loop_of(schedule, start, distance, step, chunk, goes_up);
}

static bool start_loop(struct shared_work loop, bool is_ordered, void *first, void *end,
                       const void *caller)
{
    enum thread_entry entry = enter_team(caller);
    loop.is_ordered = is_ordered;
    work_begin(own_member(), &loop);
    return take_chunk(entry, first, end);
}

/* `name` is of a schedule. CHUNK and NO_CHUNK are for those with that parameter, and without. */
#define CHUNK(type) , type chunk
#define CHUNK_VALUE chunk
#define NO_CHUNK(type)
#define NO_CHUNK_VALUE 0
#define LOOP(name, schedule, is_ordered, chunking)                                               \
    ENTRY_POINT bool GOMP_loop_##name##_start(long start, long end, long step chunking(long),    \
                                              long *first, long *last)                           \
    {                                                                                            \
        return start_loop(signed_loop(schedule, start, end, step, chunking##_VALUE), is_ordered, \
                          first, last, CALLER);                                                  \
    }                                                                                            \
    ENTRY_POINT bool GOMP_loop_ull_##name##_start(                                               \
        bool goes_up, wide start, wide end, wide step chunking(wide), wide *first, wide *last)   \
    {                                                                                            \
        return start_loop(unsigned_loop(schedule, goes_up, start, end, step, chunking##_VALUE),  \
                          is_ordered, first, last, CALLER);                                      \
    }                                                                                            \
    ENTRY_POINT bool GOMP_loop_##name##_next(void *first, void *last)                            \
    {                                                                                            \
        return take_chunk(enter_team(CALLER), first, last);                                      \
    }                                                                                            \
    ENTRY_POINT bool GOMP_loop_ull_##name##_next(void *first, void *last)                        \
    {                                                                                            \
        return take_chunk(enter_team(CALLER), first, last);                                      \
    }
#define PARALLEL_LOOP(name, schedule, chunking)                                                    \
    LOOP(name, schedule, false, chunking)                                                          \
    ENTRY_POINT void GOMP_parallel_loop_##name(void (*routine)(void *), void *data, unsigned size, \
                                               long start, long end, long step chunking(long))     \
    {                                                                                              \
        struct shared_work loop = signed_loop(schedule, start, end, step, chunking##_VALUE);       \
        team_run(routine, data, size, &loop, CALLER);                                              \
    }

PARALLEL_LOOP(static, SCHEDULE_STATIC, CHUNK)
PARALLEL_LOOP(dynamic, SCHEDULE_DYNAMIC, CHUNK)
PARALLEL_LOOP(guided, SCHEDULE_GUIDED, CHUNK)
PARALLEL_LOOP(runtime, SCHEDULE_RUNTIME, NO_CHUNK)
PARALLEL_LOOP(nonmonotonic_dynamic, SCHEDULE_DYNAMIC, CHUNK)
PARALLEL_LOOP(nonmonotonic_guided, SCHEDULE_GUIDED, CHUNK)
PARALLEL_LOOP(nonmonotonic_runtime, SCHEDULE_RUNTIME, NO_CHUNK)
PARALLEL_LOOP(maybe_nonmonotonic_runtime, SCHEDULE_RUNTIME, NO_CHUNK)
LOOP(ordered_static, SCHEDULE_STATIC, true, CHUNK)
LOOP(ordered_dynamic, SCHEDULE_DYNAMIC, true, CHUNK)
LOOP(ordered_guided, SCHEDULE_GUIDED, true, CHUNK)
LOOP(ordered_runtime, SCHEDULE_RUNTIME, true, NO_CHUNK)

static void end_work(bool waits, const void *caller)
{
    enum thread_entry entry = enter_team(caller);
    work_end(own_member());
    if (waits)
        team_barrier(&entry, caller);
    openmp_leave(entry);
}

#define ENDINGS(name)                               \
    ENTRY_POINT void GOMP_##name##_end(void)        \
    {                                               \
        end_work(true, CALLER);                     \
    }                                               \
    ENTRY_POINT void GOMP_##name##_end_nowait(void) \
    {                                               \
        end_work(false, CALLER);                    \
    }                                               \
    ENTRY_POINT bool GOMP_##name##_end_cancel(void) \
    {                                               \
        end_work(true, CALLER);                     \
        return false;                               \
    }

ENDINGS(loop)
ENDINGS(sections)

ENTRY_POINT void GOMP_ordered_start(void)
{
    enum thread_entry entry = own_member()->work ? enter_team(CALLER) : ENTRY_REFUSED;
    if (entry)
        await_ordered(own_member());
    openmp_leave(entry);
}

/* The next chunk need not wait for the rest of this one, if this was its only iteration. */
ENTRY_POINT void GOMP_ordered_end(void)
{
    struct member *self = own_member();
    enum thread_entry entry = self->work ? enter_team(CALLER) : ENTRY_REFUSED;
    if (entry)
        services->release(self->work);
    if (entry && self->end - self->first == 1) {
        end_chunk(self);
        self->first = self->end;
    }
    openmp_leave(entry);
}

/* Sections are a dynamic loop from 1. */
static struct shared_work sections_of(unsigned count)
{
    return loop_of(SCHEDULE_DYNAMIC, 1, count, 1, 1, true);
}

ENTRY_POINT unsigned GOMP_sections_start(unsigned count)
{
    wide first, end;
    return start_loop(sections_of(count), false, &first, &end, CALLER) ? (unsigned)first : 0;
}

ENTRY_POINT unsigned GOMP_sections_next(void)
{
    wide first, end;
    return take_chunk(enter_team(CALLER), &first, &end) ? (unsigned)first : 0;
}

ENTRY_POINT void GOMP_parallel_sections(void (*routine)(void *), void *data, unsigned size,
                                        unsigned count)
{
    struct shared_work sections = sections_of(count);
    team_run(routine, data, size, &sections, CALLER);
}

static bool take_single(enum thread_entry entry)
{
    struct member *self = own_member();
    if (!entry)
        return true;
    if (!is_begun(self))
        services->approach_work(self->team->last_taker == self->number);
    bool is_first = work_begin(self, &(struct shared_work){0});
    self->team->last_taker = is_first ? self->number : self->team->last_taker;
    return is_first;
}

ENTRY_POINT bool GOMP_single_start(void)
{
    enum thread_entry entry = enter_team(CALLER);
    bool is_taken = take_single(entry);
    openmp_leave(entry);
    return is_taken;
}

/* Returns NULL to the thread that is to do it, and to the others what that one hands over. */
ENTRY_POINT void *GOMP_single_copy_start(void)
{
    enum thread_entry entry = enter_team(CALLER);
    void *copied = NULL;
    if (!take_single(entry)) {
        team_barrier(&entry, CALLER);
        copied = own_member()->team->copied;
    }
    openmp_leave(entry);
    return copied;
}

ENTRY_POINT void GOMP_single_copy_end(void *data)
{
    enum thread_entry entry = enter_team(CALLER);
    own_member()->team->copied = data;
    team_barrier(&entry, CALLER);
    openmp_leave(entry);
}
