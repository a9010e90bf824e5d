/* For the replacements of the functions by which threads wait for one another. */
#pragma once

#include <errno.h>

#include "libmpi_sim/sim/libc/interposing.h"
#include "libmpi_sim/sim/threads/threads.h"

#define CALLER __builtin_return_address(0)

/* When a wait gives up. */
struct time_limit {
    clockid_t clock;
    const struct timespec *deadline; /* or NULL */
};

/* Returns false if the deadline is malformed. */
static inline bool time_limit_left(struct time_limit limit, uint64_t *ns)
{
    *ns = FOREVER;
    return !limit.deadline || libc_time_left(limit.clock, true, limit.deadline, ns);
}

/* Whether the scheduler takes on a wait for an object. It cannot if other processes may end it. */
static inline bool is_scheduled_wait(bool is_shared)
{
    if (!is_simulated())
        return false;
    if (is_shared && has_scheduled_threads() && threads()->concurrent > 0)
        threads_set_free();
    return !is_shared && has_scheduled_threads();
}

/* Likewise where the thread is sure to wait. A rank's only thread is then taken on too, so that its
 * deadlock is found, unless a signal may come. */
static inline bool is_scheduled_long_wait(bool is_shared)
{
    if (is_simulated() && !is_shared && !has_scheduled_threads() && !turn_expects_signal())
        threads_open();
    return is_scheduled_wait(is_shared);
}

/* waits.c: for a wait that the C library carries out. The program reads its deadline from the
 * virtual clock, so the wait gets as much real time as it had virtual time left. */
struct real_wait {
    struct timespec real;
    const struct timespec *deadline; /* to wait for */
    uint64_t ns;
};
void real_wait_begin(struct real_wait *wait, struct time_limit limit);
void real_wait_end(const struct real_wait *wait, bool has_timed_out);

/* `call` may use `wait.deadline`, and `has_timed_out` its `result`. */
#define RETURN_REAL_WAIT(limit, call, has_timed_out) \
    struct real_wait wait;                           \
    real_wait_begin(&wait, limit);                   \
    __auto_type result = call;                       \
    real_wait_end(&wait, has_timed_out);             \
    return result

/* locks.c: these also serve the C11 functions, whose objects are the same. */
int mutex_lock(pthread_mutex_t *mutex, struct time_limit limit, const void *caller);
int mutex_try(pthread_mutex_t *mutex, const void *caller);
/* For a condition's wait, which has entered already. */
int mutex_give_up(pthread_mutex_t *mutex);
int mutex_take_back(pthread_mutex_t *mutex);
/* conditions.c */
int condition_wait(pthread_cond_t *condition, pthread_mutex_t *mutex, struct time_limit limit,
                   const void *caller);
/* threads.c */
int libc_start_thread(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                      void *argument, const void *caller);
int libc_join_thread(pthread_t id, void **value, struct time_limit limit, const void *caller);
