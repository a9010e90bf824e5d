/* POSIX's mutexes, read-write locks and spin locks, and the locks of streams. */
#include "libmpi_sim/sim/libc/threading.h"

#include <unistd.h>

/* In glibc's `__kind`. */
enum { MUTEX_TYPE_BITS = 3, MUTEX_IS_SHARED = 128 };

static struct {
    __typeof__(pthread_mutex_lock) *lock, *try, *unlock;
    bool is_being_found;
} real;

/* An allocator may lock as it starts, and dlsym may allocate. There is one thread then. */
static bool has_real_mutexes(void)
{
    if (__builtin_expect(real.unlock != NULL, true) || real.is_being_found)
        return real.unlock;
    real.is_being_found = true;
    real.lock = ORIGINAL(pthread_mutex_lock);
    real.try = ORIGINAL(pthread_mutex_trylock);
    real.unlock = ORIGINAL(pthread_mutex_unlock);
    return true;
}

/* Before the ranks are forked, or each would pay for the search. */
__attribute__((constructor(101))) static void find_real_mutexes(void)
{
    has_real_mutexes();
}

static bool is_shared(const pthread_mutex_t *mutex)
{
    return mutex->__data.__kind & MUTEX_IS_SHARED;
}

static int take_mutex(void *mutex)
{
    return real.try(mutex);
}

/* Only waiting for it tells a mutex that checks errors that its holder has come again. */
static int take_mutex_or_refuse(void *object)
{
    pthread_mutex_t *mutex = object;
    int result = real.try(mutex);
    return result == EBUSY &&
                   (mutex->__data.__kind & MUTEX_TYPE_BITS) == PTHREAD_MUTEX_ERRORCHECK &&
                   mutex->__data.__owner == gettid()
               ? EDEADLK
               : result;
}

/* Returns false if the C library has to do it. */
static bool lock_as_scheduled(struct lock_attempt attempt, struct time_limit limit,
                              const void *caller, int *result)
{
    if (!time_limit_left(limit, &attempt.timeout_ns))
        return false;
    enum thread_entry entry = threads_enter(caller);
    if (entry)
        *result = threads_lock(attempt);
    threads_leave(entry);
    return entry;
}

static int unlock_as_scheduled(void *lock, int (*unlock)(void *), const void *caller)
{
    enum thread_entry entry = threads_enter(caller);
    int result = unlock(lock);
    if (entry && result == 0)
        threads_unlock(lock, true);
    threads_leave(entry);
    return result;
}

int mutex_lock(pthread_mutex_t *mutex, struct time_limit limit, const void *caller)
{
    if (!has_real_mutexes())
        return 0;
    int taken;
    if (is_simulated() && !has_scheduled_threads() && (taken = real.try(mutex)) != EBUSY)
        return taken;
    if (is_scheduled_long_wait(is_shared(mutex)) &&
        lock_as_scheduled((struct lock_attempt){mutex, AWAITS_MUTEX, .take = take_mutex_or_refuse},
                          limit, caller, &taken))
        return taken;
    if (!limit.deadline)
        return real.lock(mutex);
    RETURN_REAL_WAIT(limit, ORIGINAL(pthread_mutex_clocklock)(mutex, limit.clock, wait.deadline),
                     result == ETIMEDOUT);
}

int mutex_try(pthread_mutex_t *mutex, const void *caller)
{
    int result;
    if (!has_real_mutexes())
        return 0;
    return is_scheduled_wait(is_shared(mutex)) &&
                   lock_as_scheduled(
                       (struct lock_attempt){mutex, AWAITS_MUTEX, take_mutex, 0, true},
                       (struct time_limit){0}, caller, &result)
               ? result
               : real.try(mutex);
}

int mutex_give_up(pthread_mutex_t *mutex)
{
    int result = has_real_mutexes() ? real.unlock(mutex) : 0;
    if (result == 0)
        threads_unlock(mutex, false);
    return result;
}

int mutex_take_back(pthread_mutex_t *mutex)
{
    return threads_lock((struct lock_attempt){mutex, AWAITS_MUTEX, take_mutex, FOREVER, false});
}

static int release_mutex(void *mutex)
{
    return real.unlock(mutex);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    if (!is_simulated() && real.unlock)
        return real.lock(mutex);
    return mutex_lock(mutex, (struct time_limit){0}, CALLER);
}

INTERPOSED int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                       const struct timespec *deadline)
{
    return mutex_lock(mutex, (struct time_limit){clock, deadline}, CALLER);
}

INTERPOSED int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return mutex_lock(mutex, (struct time_limit){CLOCK_REALTIME, deadline}, CALLER);
}

INTERPOSED int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    return mutex_try(mutex, CALLER);
}

INTERPOSED int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    if (!has_real_mutexes())
        return 0;
    return is_scheduled_wait(is_shared(mutex)) ? unlock_as_scheduled(mutex, release_mutex, CALLER)
                                               : real.unlock(mutex);
}

static int take_to_read(void *lock)
{
    return ORIGINAL(pthread_rwlock_tryrdlock)(lock);
}

static int take_to_write(void *lock)
{
    return ORIGINAL(pthread_rwlock_trywrlock)(lock);
}

static int release_rwlock(void *lock)
{
    return ORIGINAL(pthread_rwlock_unlock)(lock);
}

#define RWLOCK(operation, kind, take)                                                           \
    static int operation(pthread_rwlock_t *lock, struct time_limit limit, bool only_tries,      \
                         const void *caller)                                                    \
    {                                                                                           \
        int taken;                                                                              \
        if (is_scheduled_wait(lock->__data.__shared) &&                                         \
            lock_as_scheduled((struct lock_attempt){lock, kind, take, 0, only_tries}, limit,    \
                              caller, &taken))                                                  \
            return taken;                                                                       \
        if (!limit.deadline)                                                                    \
            return only_tries ? take(lock) : ORIGINAL(pthread_rwlock_##operation)(lock);        \
        RETURN_REAL_WAIT(                                                                       \
            limit, ORIGINAL(pthread_rwlock_clock##operation)(lock, limit.clock, wait.deadline), \
            result == ETIMEDOUT);                                                               \
    }                                                                                           \
    INTERPOSED int pthread_rwlock_##operation(pthread_rwlock_t *lock)                           \
    {                                                                                           \
        return operation(lock, (struct time_limit){0}, false, CALLER);                          \
    }                                                                                           \
    INTERPOSED int pthread_rwlock_try##operation(pthread_rwlock_t *lock)                        \
    {                                                                                           \
        return operation(lock, (struct time_limit){0}, true, CALLER);                           \
    }                                                                                           \
    INTERPOSED int pthread_rwlock_timed##operation(pthread_rwlock_t *lock,                      \
                                                   const struct timespec *deadline)             \
    {                                                                                           \
        return operation(lock, (struct time_limit){CLOCK_REALTIME, deadline}, false, CALLER);   \
    }                                                                                           \
    INTERPOSED int pthread_rwlock_clock##operation(pthread_rwlock_t *lock, clockid_t clock,     \
                                                   const struct timespec *deadline)             \
    {                                                                                           \
        return operation(lock, (struct time_limit){clock, deadline}, false, CALLER);            \
    }

RWLOCK(rdlock, AWAITS_SHARED_LOCK, take_to_read)
RWLOCK(wrlock, AWAITS_MUTEX, take_to_write)

INTERPOSED int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    return is_scheduled_wait(lock->__data.__shared)
               ? unlock_as_scheduled(lock, release_rwlock, CALLER)
               : release_rwlock(lock);
}

static int take_spin_lock(void *lock)
{
    return ORIGINAL(pthread_spin_trylock)(lock);
}

static int release_spin_lock(void *lock)
{
    return ORIGINAL(pthread_spin_unlock)(lock);
}

static bool try_spin_lock(pthread_spinlock_t *lock, const void *caller, int *result)
{
    return is_scheduled_wait(false) &&
           lock_as_scheduled(
               (struct lock_attempt){(void *)lock, AWAITS_MUTEX, take_spin_lock, 0, true},
               (struct time_limit){0}, caller, result);
}

/* It does not tell whether other processes share it, so it is really spun on. */
INTERPOSED int pthread_spin_lock(pthread_spinlock_t *lock)
{
    for (int result; try_spin_lock(lock, CALLER, &result); sched_yield())
        if (result != EBUSY)
            return result;
    return ORIGINAL(pthread_spin_lock)(lock);
}

INTERPOSED int pthread_spin_trylock(pthread_spinlock_t *lock)
{
    int result;
    return try_spin_lock(lock, CALLER, &result) ? result : take_spin_lock((void *)lock);
}

INTERPOSED int pthread_spin_unlock(pthread_spinlock_t *lock)
{
    return is_scheduled_wait(false) ? unlock_as_scheduled((void *)lock, release_spin_lock, CALLER)
                                    : release_spin_lock((void *)lock);
}

/* printf waits for a stream's lock where we cannot see it, so its holder is not preempted. */
INTERPOSED void flockfile(FILE *stream)
{
    ORIGINAL(flockfile)(stream);
    sim_thread()->streams_locked++;
}

INTERPOSED void funlockfile(FILE *stream)
{
    sim_thread()->streams_locked -= sim_thread()->streams_locked > 0;
    ORIGINAL(funlockfile)(stream);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
