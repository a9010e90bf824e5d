/* C11's threads. The C library builds them on its POSIX threads, but without going through us. */
#include <sched.h>
#include <threads.h>

#include "libmpi_sim/sim/libc/threading.h"

static int outcome_of(int error)
{
    return error == 0           ? thrd_success
           : error == ETIMEDOUT ? thrd_timedout
           : error == EBUSY     ? thrd_busy
           : error == ENOMEM    ? thrd_nomem
                                : thrd_error;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED int thrd_create(thrd_t *id, thrd_start_t routine, void *argument)
{
    /* An int comes back in the same register as a pointer. */
    void (*untyped)(void) = (void (*)(void))routine;
    return is_simulated() ? outcome_of(libc_start_thread(id, NULL, (void *(*)(void *))untyped,
                                                         argument, CALLER))
                          : ORIGINAL(thrd_create)(id, routine, argument);
}

INTERPOSED int thrd_join(thrd_t id, int *result)
{
    void *value = NULL;
    int error = libc_join_thread(id, &value, (struct time_limit){0}, CALLER);
    if (result && !error)
        *result = (int)(uintptr_t)value;
    return outcome_of(error);
}

INTERPOSED int thrd_detach(thrd_t id)
{
    return outcome_of(pthread_detach(id));
}

INTERPOSED void thrd_yield(void)
{
    sched_yield();
}

INTERPOSED int mtx_lock(mtx_t *mutex)
{
    return outcome_of(mutex_lock((pthread_mutex_t *)mutex, (struct time_limit){0}, CALLER));
}

INTERPOSED int mtx_timedlock(mtx_t *mutex, const struct timespec *deadline)
{
    return outcome_of(mutex_lock((pthread_mutex_t *)mutex,
                                 (struct time_limit){CLOCK_REALTIME, deadline}, CALLER));
}

INTERPOSED int mtx_trylock(mtx_t *mutex)
{
    return outcome_of(mutex_try((pthread_mutex_t *)mutex, CALLER));
}

INTERPOSED int mtx_unlock(mtx_t *mutex)
{
    return outcome_of(pthread_mutex_unlock((pthread_mutex_t *)mutex));
}

INTERPOSED int cnd_wait(cnd_t *condition, mtx_t *mutex)
{
    return outcome_of(condition_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                     (struct time_limit){0}, CALLER));
}

INTERPOSED int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline)
{
    return outcome_of(condition_wait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex,
                                     (struct time_limit){CLOCK_REALTIME, deadline}, CALLER));
}

INTERPOSED int cnd_signal(cnd_t *condition)
{
    return outcome_of(pthread_cond_signal((pthread_cond_t *)condition));
}

INTERPOSED int cnd_broadcast(cnd_t *condition)
{
    return outcome_of(pthread_cond_broadcast((pthread_cond_t *)condition));
}

INTERPOSED void call_once(once_flag *once, void (*routine)(void))
{
    pthread_once((pthread_once_t *)once, routine);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
