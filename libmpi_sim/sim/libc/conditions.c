/* POSIX's conditions, semaphores and barriers, and pthread_once. */
#include <limits.h>
#include <semaphore.h>

#include "libmpi_sim/sim/libc/threading.h"

/* In glibc's `__wrefs`, and in a pthread_once_t. */
enum { CONDITION_IS_SHARED = 1, CONDITION_IS_MONOTONIC = 2, ONCE_IS_RUNNING = 1, ONCE_IS_DONE = 2 };

/* On x86-64, dlsym may give the functions for an older layout. */
#define CURRENT(function)                                                               \
    __extension__({                                                                     \
        static __typeof__(function) *current;                                           \
        if (!current)                                                                   \
            current = (__typeof__(current))dlvsym(RTLD_NEXT, #function, "GLIBC_2.3.2"); \
        if (!current)                                                                   \
            current = ORIGINAL(function);                                               \
        current;                                                                        \
    })

static bool is_shared(const pthread_cond_t *condition)
{
    return condition->__data.__wrefs & CONDITION_IS_SHARED;
}

static int wait_as_scheduled(pthread_cond_t *condition, pthread_mutex_t *mutex, uint64_t timeout_ns)
{
    threads_approach();
    int error = mutex_give_up(mutex);
    if (error)
        return error;
    bool is_woken = own_thread()->is_cancelled ||
                    threads_wait(condition, AWAITS_CONDITION, NO_THREAD, timeout_ns);
    if (is_woken)
        threads_acquire(condition, AWAITS_CONDITION);
    threads_end_wait();
    error = mutex_take_back(mutex);
    return error || is_woken ? error : ETIMEDOUT;
}

int condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, struct time_limit limit,
                   const void *caller)
{
    uint64_t timeout_ns;
    if (is_scheduled_long_wait(is_shared(condition)) && time_limit_left(limit, &timeout_ns)) {
        pthread_testcancel();
        enum thread_entry entry = threads_enter(caller);
        if (entry) {
            int error = wait_as_scheduled(condition, mutex, timeout_ns);
            threads_leave(entry);
            pthread_testcancel();
            return error;
        }
    }
    if (!limit.deadline)
        return CURRENT(pthread_cond_wait)(condition, mutex);
    RETURN_REAL_WAIT(limit,
                     ORIGINAL(pthread_cond_clockwait)(condition, mutex, limit.clock, wait.deadline),
                     result == ETIMEDOUT);
}

static void notify(const void *object, int most, const void *caller)
{
    enum thread_entry entry = threads_enter(caller);
    if (!entry)
        return;
    threads_approach();
    threads_release(object);
    threads_wake(object, most);
    threads_leave(entry);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return condition_wait(condition, mutex, (struct time_limit){0}, CALLER);
}

INTERPOSED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      clockid_t clock, const struct timespec *deadline)
{
    return condition_wait(condition, mutex, (struct time_limit){clock, deadline}, CALLER);
}

INTERPOSED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      const struct timespec *deadline)
{
    clockid_t clock =
        condition->__data.__wrefs & CONDITION_IS_MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME;
    return condition_wait(condition, mutex, (struct time_limit){clock, deadline}, CALLER);
}

INTERPOSED int pthread_cond_signal(pthread_cond_t *condition)
{
    if (is_scheduled_wait(is_shared(condition)))
        notify(condition, 1, CALLER);
    return CURRENT(pthread_cond_signal)(condition);
}

INTERPOSED int pthread_cond_broadcast(pthread_cond_t *condition)
{
    if (is_scheduled_wait(is_shared(condition)))
        notify(condition, INT_MAX, CALLER);
    return CURRENT(pthread_cond_broadcast)(condition);
}

/* glibc's layouts, which its headers do not show. */
static bool semaphore_is_shared(const sem_t *semaphore)
{
    return ((const int *)semaphore)[2] != 0;
}

struct barrier_layout {
    unsigned arrived, round, count;
    int is_shared;
};

/* Returns an error number. A `timeout_ns` of 0 only tries. */
static int take_from(sem_t *semaphore, uint64_t timeout_ns)
{
    threads_approach();
    uint64_t deadline_ns = timeout_ns == FOREVER ? FOREVER : sim.clock_ns + timeout_ns;
    int error = 0;
    while (!error && ORIGINAL(sem_trywait)(semaphore) != 0) {
        if (own_thread()->is_cancelled)
            error = EINTR;
        else if (sim.clock_ns >= deadline_ns ||
                 !threads_wait(semaphore, AWAITS_SEMAPHORE, NO_THREAD,
                               deadline_ns == FOREVER ? FOREVER : deadline_ns - sim.clock_ns))
            error = ETIMEDOUT;
        own_thread()->was_passed_over = true;
    }
    own_thread()->was_passed_over = false;
    if (!error)
        threads_acquire(semaphore, AWAITS_SEMAPHORE);
    threads_end_wait();
    return error;
}

static int semaphore_wait(sem_t *semaphore, struct time_limit limit, const void *caller)
{
    uint64_t timeout_ns;
    if (is_simulated() && !has_scheduled_threads() && ORIGINAL(sem_trywait)(semaphore) == 0)
        return 0;
    while (is_scheduled_long_wait(semaphore_is_shared(semaphore)) &&
           time_limit_left(limit, &timeout_ns)) {
        pthread_testcancel();
        enum thread_entry entry = threads_enter(caller);
        if (!entry)
            break;
        int error = take_from(semaphore, timeout_ns);
        threads_leave(entry);
        if (error != EINTR)
            return error ? (errno = error, -1) : 0;
    }
    if (!limit.deadline)
        return ORIGINAL(sem_wait)(semaphore);
    RETURN_REAL_WAIT(limit, ORIGINAL(sem_clockwait)(semaphore, limit.clock, wait.deadline),
                     result < 0 && errno == ETIMEDOUT);
}

INTERPOSED int sem_wait(sem_t *semaphore)
{
    return semaphore_wait(semaphore, (struct time_limit){0}, CALLER);
}

INTERPOSED int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    return semaphore_wait(semaphore, (struct time_limit){clock, deadline}, CALLER);
}

INTERPOSED int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    return semaphore_wait(semaphore, (struct time_limit){CLOCK_REALTIME, deadline}, CALLER);
}

INTERPOSED int sem_trywait(sem_t *semaphore)
{
    enum thread_entry entry =
        is_scheduled_wait(semaphore_is_shared(semaphore)) ? threads_enter(CALLER) : ENTRY_REFUSED;
    if (!entry)
        return ORIGINAL(sem_trywait)(semaphore);
    int error = take_from(semaphore, 0);
    threads_leave(entry);
    return error ? (errno = EAGAIN, -1) : 0;
}

INTERPOSED int sem_post(sem_t *semaphore)
{
    enum thread_entry entry =
        is_scheduled_wait(semaphore_is_shared(semaphore)) ? threads_enter(CALLER) : ENTRY_REFUSED;
    if (!entry)
        return ORIGINAL(sem_post)(semaphore);
    threads_approach();
    int result = ORIGINAL(sem_post)(semaphore), error = errno;
    threads_release(semaphore);
    threads_hand_on(semaphore, 1, true);
    threads_leave(entry);
    errno = result ? error : errno;
    return result;
}

INTERPOSED int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    const struct barrier_layout *layout = (const void *)barrier;
    enum thread_entry entry =
        is_scheduled_long_wait(layout->is_shared) ? threads_enter(CALLER) : ENTRY_REFUSED;
    if (!entry)
        return ORIGINAL(pthread_barrier_wait)(barrier);
    struct sync_object *state = sync_object_at(barrier);
    /* A quick thread may be at the next round before a slow one has left this. */
    const char *key = (const char *)barrier + 1 + state->round % 2;
    threads_release(key);
    bool is_last = ++state->arrivals == layout->count;
    if (is_last) {
        state->arrivals = 0;
        state->round++;
        threads_wake(barrier, INT_MAX);
    } else {
        threads_wait(barrier, AWAITS_BARRIER, NO_THREAD, FOREVER);
    }
    threads_acquire(key, AWAITS_BARRIER);
    threads_end_wait();
    threads_leave(entry);
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

/* The others poll, since nothing would wake them if the routine threw an exception. */
INTERPOSED int pthread_once(pthread_once_t *once, void (*routine)(void))
{
    enum { POLL_NS = 10000 };
    const void *caller = CALLER;
    bool was_done = *once & ONCE_IS_DONE;
    /* The library's own unwinding comes here too, and orders nothing of the program's. */
    bool is_followed =
        is_scheduled_wait(false) &&
        (sim_thread()->is_inside ? *once & ONCE_IS_RUNNING : !was_done || thread_observer());
    enum thread_entry entry = is_followed ? threads_enter(caller) : ENTRY_REFUSED;
    while (entry && *once & ONCE_IS_RUNNING)
        threads_wait(once, AWAITS_FUTEX, NO_THREAD, POLL_NS);
    if (entry) {
        threads_acquire(once, AWAITS_FUTEX);
        threads_end_wait();
        was_done = *once & ONCE_IS_DONE;
    }
    threads_leave(entry);
    int result = ORIGINAL(pthread_once)(once, routine);
    if (entry && !was_done && (entry = threads_enter(caller))) {
        threads_release(once);
        threads_wake(once, INT_MAX);
        threads_leave(entry);
    }
    return result;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
