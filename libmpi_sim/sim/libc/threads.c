/* Starting, joining and cancelling POSIX threads. */
#include <sys/syscall.h>
#include <unistd.h>

#include "libmpi_sim/sim/libc/threading.h"

int libc_start_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                      void *argument, const void *caller)
{
    enum thread_entry entry = is_simulated() && threads_open() ? threads_enter(caller) : 0;
    if (!entry) {
        if (is_simulated() && !sim.slot->ended)
            threads_set_free();
        return ORIGINAL(pthread_create)(id, attributes, routine, argument);
    }
    threads_catch_up();
    int error = thread_create(id, attributes, routine, argument, false);
    threads_leave(entry);
    return error;
}

/* Returns whether the thread has ended, or is for the C library to wait for. */
static bool await_end(pthread_t id, uint64_t timeout_ns, const void *caller, bool *is_ours)
{
    for (;;) {
        enum thread_entry entry = threads_enter(caller);
        if (entry)
            threads_approach();
        struct thread *thread = entry ? thread_find(id) : NULL;
        *is_ours = thread && thread != own_thread() && !thread->is_detached;
        bool has_ended = !*is_ours || thread_join(thread, timeout_ns),
             is_cancelled = !has_ended && own_thread()->is_cancelled;
        threads_leave(entry);
        if (!is_cancelled)
            return has_ended;
        pthread_testcancel();
    }
}

int libc_join_thread(pthread_t id, void **value, struct time_limit limit, const void *caller)
{
    uint64_t timeout_ns;
    bool is_ours = false;
    if (is_scheduled_wait(false) && time_limit_left(limit, &timeout_ns) &&
        !await_end(id, timeout_ns, caller, &is_ours))
        return ETIMEDOUT;
    if (is_ours || !limit.deadline)
        return ORIGINAL(pthread_join)(id, value);
    RETURN_REAL_WAIT(limit, ORIGINAL(pthread_clockjoin_np)(id, value, limit.clock, wait.deadline),
                     result == ETIMEDOUT);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument)
{
    return libc_start_thread(id, attributes, routine, argument, CALLER);
}

INTERPOSED int pthread_join(pthread_t id, void **value)
{
    return libc_join_thread(id, value, (struct time_limit){0}, CALLER);
}

INTERPOSED int pthread_clockjoin_np(pthread_t id, void **value, clockid_t clock,
                                    const struct timespec *deadline)
{
    return libc_join_thread(id, value, (struct time_limit){clock, deadline}, CALLER);
}

INTERPOSED int pthread_timedjoin_np(pthread_t id, void **value, const struct timespec *deadline)
{
    return libc_join_thread(id, value, (struct time_limit){CLOCK_REALTIME, deadline}, CALLER);
}

INTERPOSED int pthread_tryjoin_np(pthread_t id, void **value)
{
    bool is_ours;
    if (!await_end(id, 0, CALLER, &is_ours))
        return EBUSY;
    return is_ours ? ORIGINAL(pthread_join)(id, value) : ORIGINAL(pthread_tryjoin_np)(id, value);
}

INTERPOSED int pthread_detach(pthread_t id)
{
    enum thread_entry entry = threads_enter(CALLER);
    struct thread *thread = entry ? thread_find(id) : NULL;
    if (thread)
        thread->is_detached = true;
    threads_leave(entry);
    return ORIGINAL(pthread_detach)(id);
}

static bool is_cancellation_point(enum thread_wait_kind kind)
{
    return kind == AWAITS_CONDITION || kind == AWAITS_SEMAPHORE || kind == AWAITS_THREAD;
}

/* A parked thread must not unwind, so it cancels itself once it runs again. */
INTERPOSED int pthread_cancel(pthread_t id)
{
    enum thread_entry entry = threads_enter(CALLER);
    if (entry)
        threads_catch_up();
    struct thread *thread = entry ? thread_find(id) : NULL;
    bool is_parked = thread && thread != own_thread() && thread->phase != THREAD_ENDED &&
                     (!thread->state || thread->own->is_inside);
    if (is_parked)
        thread->is_cancelled = true;
    if (is_parked && thread->wait.object && is_cancellation_point(thread->wait.kind))
        thread_wake(thread);
    threads_leave(entry);
    return is_parked ? 0 : ORIGINAL(pthread_cancel)(id);
}

INTERPOSED int sched_yield(void)
{
    if (!is_scheduled_wait(false) || sim_thread()->is_inside || threads_run_freely())
        return (int)syscall(SYS_sched_yield);
    enum thread_entry entry = threads_enter(CALLER);
    if (entry)
        threads_yield();
    threads_leave(entry);
    return 0;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
