/* Waits with a deadline. The program reads that from the virtual clock, but waits for a thread or
 * a process that runs in real time. So it gets as much real time as it had virtual time left. */
#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include "libmpi_sim/sim/libc/interposing.h"

enum { EARLIEST_DATE_SECONDS = 1000000000 };

struct timed_wait {
    struct timespec real;
    const struct timespec *deadline; /* to wait for */
    uint64_t ns;
};

static void wait_begin(struct timed_wait *wait, clockid_t clock, const struct timespec *given)
{
    *wait = (struct timed_wait){.deadline = given};
    if (!is_simulated() || !given || !libc_time_left(clock, true, given, &wait->ns))
        return;
    syscall(SYS_clock_gettime, clock, &wait->real);
    wait->real =
        timespec_of((uint64_t)(wait->real.tv_sec * NS_PER_SECOND + wait->real.tv_nsec) + wait->ns);
    wait->deadline = &wait->real;
}

/* The program may read the clock again, and must find that the deadline has passed. */
static void wait_end(const struct timed_wait *wait, bool has_timed_out)
{
    int error = errno;
    if (has_timed_out && wait->ns > 0)
        clock_note_wait(wait->ns);
    errno = error;
}

/* `call` may use `wait.deadline`, and `has_timed_out` its `result`. */
#define WAIT(clock, given, call, has_timed_out) \
    struct timed_wait wait;                     \
    wait_begin(&wait, clock, given);            \
    __auto_type result = call;                  \
    wait_end(&wait, has_timed_out);             \
    return result
#define SET_TIMED_OUT (result < 0 && errno == ETIMEDOUT)

/* Those that return an error number, each in the form with a clock and in the form without. */
#define WITH_CLOCK(name, type)                                                                 \
    INTERPOSED int name(type *object, clockid_t clock, const struct timespec *given)           \
    {                                                                                          \
        WAIT(clock, given, ORIGINAL(name)(object, clock, wait.deadline), result == ETIMEDOUT); \
    }
#define WAITS(kind, operation, type)                                                   \
    WITH_CLOCK(kind##_clock##operation, type)                                          \
    INTERPOSED int kind##_timed##operation(type *object, const struct timespec *given) \
    {                                                                                  \
        return kind##_clock##operation(object, CLOCK_REALTIME, given);                 \
    }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
WAITS(pthread_mutex, lock, pthread_mutex_t)
WAITS(pthread_rwlock, rdlock, pthread_rwlock_t)
WAITS(pthread_rwlock, wrlock, pthread_rwlock_t)

INTERPOSED int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *given)
{
    WAIT(clock, given, ORIGINAL(sem_clockwait)(semaphore, clock, wait.deadline), SET_TIMED_OUT);
}

INTERPOSED int sem_timedwait(sem_t *semaphore, const struct timespec *given)
{
    return sem_clockwait(semaphore, CLOCK_REALTIME, given);
}

INTERPOSED int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      clockid_t clock, const struct timespec *given)
{
    WAIT(clock, given, ORIGINAL(pthread_cond_clockwait)(condition, mutex, clock, wait.deadline),
         result == ETIMEDOUT);
}

/* A condition does not tell its clock, but no monotonic one has run for thirty years. */
INTERPOSED int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                      const struct timespec *given)
{
    return pthread_cond_clockwait(
        condition, mutex, given->tv_sec < EARLIEST_DATE_SECONDS ? CLOCK_MONOTONIC : CLOCK_REALTIME,
        given);
}

INTERPOSED int pthread_clockjoin_np(pthread_t thread, void **value, clockid_t clock,
                                    const struct timespec *given)
{
    WAIT(clock, given, ORIGINAL(pthread_clockjoin_np)(thread, value, clock, wait.deadline),
         result == ETIMEDOUT);
}

INTERPOSED int pthread_timedjoin_np(pthread_t thread, void **value, const struct timespec *given)
{
    return pthread_clockjoin_np(thread, value, CLOCK_REALTIME, given);
}

INTERPOSED int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *given)
{
    WAIT(CLOCK_REALTIME, given, ORIGINAL(cnd_timedwait)(condition, mutex, wait.deadline),
         result == thrd_timedout);
}

INTERPOSED int mtx_timedlock(mtx_t *mutex, const struct timespec *given)
{
    WAIT(CLOCK_REALTIME, given, ORIGINAL(mtx_timedlock)(mutex, wait.deadline),
         result == thrd_timedout);
}

INTERPOSED int mq_timedsend(mqd_t queue, const char *text, size_t bytes, unsigned priority,
                            const struct timespec *given)
{
    WAIT(CLOCK_REALTIME, given, ORIGINAL(mq_timedsend)(queue, text, bytes, priority, wait.deadline),
         SET_TIMED_OUT);
}

INTERPOSED ssize_t mq_timedreceive(mqd_t queue, char *text, size_t bytes, unsigned *priority,
                                   const struct timespec *given)
{
    WAIT(CLOCK_REALTIME, given,
         ORIGINAL(mq_timedreceive)(queue, text, bytes, priority, wait.deadline), SET_TIMED_OUT);
}

/* Allocators call syscall as they start, so the original cannot be looked up. */
static long enter_kernel(long number, const long arguments[6])
{
#if defined(__x86_64__)
    register long fourth __asm__("r10") = arguments[3], fifth __asm__("r8") = arguments[4],
                         sixth __asm__("r9") = arguments[5];
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]),
                       "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
#else
    register long call __asm__("x8") = number, result __asm__("x0") = arguments[0],
                       second __asm__("x1") = arguments[1], third __asm__("x2") = arguments[2],
                       fourth __asm__("x3") = arguments[3], fifth __asm__("x4") = arguments[4],
                       sixth __asm__("x5") = arguments[5];
    __asm__ volatile("svc 0"
                     : "+r"(result)
                     : "r"(call), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "memory");
#endif
    enum { LARGEST_ERROR = 4095 };
    long value = result;
    if (value >= 0 || value < -LARGEST_ERROR)
        return value;
    errno = (int)-value;
    return -1;
}

/* C++'s futures, semaphores and atomic waits go to the kernel this way. */
INTERPOSED __attribute__((no_sanitize("address"))) long syscall(long number, ...)
{
    long given[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        given[i] = va_arg(list, long);
    va_end(list);
    /* A Python that was built for an old C library gets its random bytes so. */
    if (number == SYS_getrandom && is_simulated())
        return getrandom((void *)given[0], (size_t)given[1], (unsigned)given[2]);
    if (number != SYS_futex || ((int)given[1] & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET || !given[3])
        return enter_kernel(number, given);
    WAIT(given[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC,
         (const struct timespec *)given[3],
         enter_kernel(number, (long[]){given[0], given[1], given[2], (long)wait.deadline, given[4],
                                       given[5]}),
         SET_TIMED_OUT);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
