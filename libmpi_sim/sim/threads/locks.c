/* Locks of every kind. The real lock says whether it is free; the waiting is ours. */
#include "libmpi_sim/sim/threads/threads.h"

#include <errno.h>
#include <limits.h>

/* What the readers of a lock release. Only a writer comes after them. */
static const void *readers_key(const void *object)
{
    return (const char *)object + 1;
}

/* Libraries have locks of their own, in whose order the program has no say. */
static bool is_searched(const struct lock_attempt *attempt)
{
    return sim.is_controlled && threads_are_concurrent() && !attempt->only_tries &&
           attempt->kind != AWAITS_SHARED_LOCK && !own_thread()->is_in_callback &&
           thread_observer()->is_in_program(own_thread()->caller);
}

void threads_note_communication(void)
{
    const struct thread *self = own_thread();
    for (int i = 0; self && sim.is_controlled && i < self->held_count; i++)
        explorer_note_lock_matters(self->held[i]->step);
}

/* A deadlock among locks needs one that is taken both inside another and around another. */
static void note_nesting(struct sync_object *lock)
{
    const struct thread *self = own_thread();
    for (int i = 0; i < self->held_count; i++) {
        if (self->held[i]->is_nested && self->held[i]->step)
            explorer_note_lock_matters(self->held[i]->step);
        lock->is_nested = true;
    }
}

static void note_taken(const struct lock_attempt *attempt, struct sync_object *lock, ref step)
{
    struct thread *self = own_thread();
    if (lock->holder == self->number) {
        lock->depth++;
        return;
    }
    threads_acquire(attempt->object, attempt->kind);
    if (attempt->kind == AWAITS_SHARED_LOCK)
        return;
    threads_acquire(readers_key(attempt->object), attempt->kind);
    note_nesting(lock);
    lock->holder = self->number;
    lock->depth = 1;
    lock->taken_ns = sim.clock_ns;
    lock->taken_at = self->caller;
    lock->step = step;
    threads_trace_new_holder(lock);
    if (self->held_count < MOST_HELD_LOCKS)
        self->held[self->held_count++] = lock;
}

int threads_lock(struct lock_attempt attempt)
{
    struct thread *self = own_thread();
    threads_approach();
    uint64_t deadline_ns =
        attempt.timeout_ns == FOREVER ? FOREVER : sim.clock_ns + attempt.timeout_ns;
    int result;
    for (bool has_waited = false;; has_waited = true) {
        struct sync_object *lock = sync_object_at(attempt.object);
        ref step = 0;
        if (lock->holder == NO_THREAD && is_searched(&attempt) &&
            !explorer_admits_at_lock(lock->serial, self->caller, &step)) {
            threads_wake(attempt.object, INT_MAX);
            scheduler_wait(0);
            continue;
        }
        result = attempt.take(attempt.object);
        if (result == 0 || result == EOWNERDEAD)
            note_taken(&attempt, lock, step);
        if (result != EBUSY || attempt.only_tries)
            break;
        self->was_passed_over = has_waited;
        if (lock->holder != NO_THREAD && is_searched(&attempt))
            explorer_note_lock_wanted(lock->step);
        if (sim.clock_ns >= deadline_ns ||
            !threads_wait(attempt.object, attempt.kind, lock->holder,
                          deadline_ns == FOREVER ? FOREVER : deadline_ns - sim.clock_ns)) {
            result = ETIMEDOUT;
            break;
        }
    }
    self->was_passed_over = false;
    threads_end_wait();
    return result;
}

static void drop_from_held(struct thread *thread, const struct sync_object *lock)
{
    for (int i = thread->held_count; i-- > 0;)
        if (thread->held[i] == lock)
            thread->held[i] = thread->held[--thread->held_count];
}

/* A thread may be ahead of its siblings by the slack. They are then held up only as far as the lock
 * has been busy all that time. */
static void note_release(struct sync_object *lock)
{
    uint64_t held_ns = sim.clock_ns - MIN(sim.clock_ns, lock->taken_ns),
             free_ns =
                 MAX(lock->released_ns, lock->taken_ns - MIN(lock->taken_ns, threads_slack_ns()));
    threads_release(lock->address);
    lock->released_ns = MIN(lock->released_ns, free_ns + held_ns);
}

void threads_hand_on(const void *object, int most, bool may_yield)
{
    bool owes_turn = false;
    FOR_EACH_THREAD(thread)
    owes_turn |= thread->wait.object == object && thread->was_passed_over;
    threads_wake(object, most);
    /* A loop that takes the lock again at once would starve the others for ever. */
    if (owes_turn && may_yield && !own_thread()->is_in_callback && !threads_run_freely())
        threads_yield();
}

void threads_unlock(const void *object, bool may_yield)
{
    struct sync_object *lock = sync_object_at(object);
    if (lock->holder != NO_THREAD && --lock->depth > 0)
        return;
    if (lock->holder == NO_THREAD)
        threads_release(readers_key(object));
    else
        note_release(lock);
    lock->holder = NO_THREAD;
    bool has_reader = false;
    FOR_EACH_THREAD(thread)
    {
        drop_from_held(thread, lock);
        has_reader |= thread->wait.object == object && thread->wait.kind == AWAITS_SHARED_LOCK;
    }
    /* The search learns that a thread could have been next only when it tries again. */
    threads_hand_on(object, has_reader || lock->step ? INT_MAX : 1, may_yield);
}
