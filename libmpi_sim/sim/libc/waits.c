/* Waits that the kernel carries out, and futexes. */
#include <limits.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libmpi_sim/sim/libc/threading.h"

void real_wait_begin(struct real_wait *wait, struct time_limit limit)
{
    *wait = (struct real_wait){.deadline = limit.deadline};
    if (!is_simulated() || !limit.deadline ||
        !libc_time_left(limit.clock, true, limit.deadline, &wait->ns))
        return;
    syscall(SYS_clock_gettime, limit.clock, &wait->real);
    wait->real =
        timespec_of((uint64_t)(wait->real.tv_sec * NS_PER_SECOND + wait->real.tv_nsec) + wait->ns);
    wait->deadline = &wait->real;
}

/* The program may read the clock again, and must find that the deadline has passed. */
void real_wait_end(const struct real_wait *wait, bool has_timed_out)
{
    int error = errno;
    if (has_timed_out && wait->ns > 0)
        clock_note_wait(wait->ns);
    errno = error;
}

#define SET_TIMED_OUT (result < 0 && errno == ETIMEDOUT)

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
INTERPOSED int mq_timedsend(mqd_t queue, const char *text, size_t bytes, unsigned priority,
                            const struct timespec *given)
{
    struct time_limit limit = {CLOCK_REALTIME, given};
    RETURN_REAL_WAIT(limit, ORIGINAL(mq_timedsend)(queue, text, bytes, priority, wait.deadline),
                     SET_TIMED_OUT);
}

INTERPOSED ssize_t mq_timedreceive(mqd_t queue, char *text, size_t bytes, unsigned *priority,
                                   const struct timespec *given)
{
    struct time_limit limit = {CLOCK_REALTIME, given};
    RETURN_REAL_WAIT(limit, ORIGINAL(mq_timedreceive)(queue, text, bytes, priority, wait.deadline),
                     SET_TIMED_OUT);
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

/* Returns an error number. */
static int wait_on_futex(const uint32_t *word, uint32_t expected, uint64_t timeout_ns)
{
    threads_approach();
    if (*word != expected)
        return EAGAIN;
    bool is_woken = threads_wait(word, AWAITS_FUTEX, NO_THREAD, timeout_ns);
    if (is_woken)
        threads_acquire(word, AWAITS_FUTEX);
    threads_end_wait();
    return is_woken ? 0 : ETIMEDOUT;
}

/* libstdc++ does not mark its futexes as private, so all are taken to be. */
static long use_futex(const long given[6], const void *caller)
{
    int command = (int)given[1] & FUTEX_CMD_MASK;
    bool is_absolute = command == FUTEX_WAIT_BITSET, waits = is_absolute || command == FUTEX_WAIT,
         wakes = command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET;
    struct time_limit limit = {given[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                               waits ? (const struct timespec *)given[3] : NULL};
    uint64_t timeout_ns = FOREVER;
    bool is_ours =
        (waits || wakes) && !sim_thread()->is_inside && is_scheduled_wait(false) &&
        (!limit.deadline || libc_time_left(limit.clock, is_absolute, limit.deadline, &timeout_ns));
    enum thread_entry entry = is_ours ? threads_enter(caller) : ENTRY_REFUSED;
    if (entry && waits) {
        int error = wait_on_futex((const uint32_t *)given[0], (uint32_t)given[2], timeout_ns);
        threads_leave(entry);
        return error ? (errno = error, -1) : 0;
    }
    if (entry) {
        threads_release((const void *)given[0]);
        int woken = threads_wake((const void *)given[0], (int)MIN((uint32_t)given[2], INT_MAX));
        threads_leave(entry);
        return woken + MAX(0, enter_kernel(SYS_futex, given));
    }
    if (!is_absolute || !limit.deadline)
        return enter_kernel(SYS_futex, given);
    RETURN_REAL_WAIT(limit,
                     enter_kernel(SYS_futex, (long[]){given[0], given[1], given[2],
                                                      (long)wait.deadline, given[4], given[5]}),
                     SET_TIMED_OUT);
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
    return number == SYS_futex ? use_futex(given, CALLER) : enter_kernel(number, given);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
