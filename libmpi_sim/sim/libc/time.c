/* The C library's clocks and sleeps, made virtual in a simulated rank and left alone otherwise. */
#include <errno.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <unistd.h>

#include "libmpi_sim/sim/libc/interposing.h"

static int kernel_clock_gettime(clockid_t clock, struct timespec *now)
{
    return (int)syscall(SYS_clock_gettime, clock, now);
}

static int kernel_clock_nanosleep(clockid_t clock, int flags, const struct timespec *until,
                                  struct timespec *left)
{
    return syscall(SYS_clock_nanosleep, clock, flags, until, left) == 0 ? 0 : errno;
}

/* Allocators read the clock while they start, as ASan's does, and dlsym calls the allocator. So
 * nothing is looked up on demand, and calls that come before the constructors go to the kernel. */
static __typeof__(clock_gettime) *real_clock_gettime = kernel_clock_gettime;
static __typeof__(clock_nanosleep) *real_clock_nanosleep = kernel_clock_nanosleep;

__attribute__((constructor(101))) static void find_real_clocks(void)
{
    real_clock_gettime = (__typeof__(real_clock_gettime))dlsym(RTLD_NEXT, "clock_gettime");
    real_clock_nanosleep = (__typeof__(real_clock_nanosleep))dlsym(RTLD_NEXT, "clock_nanosleep");
}

uint64_t libc_real_ns(clockid_t clock)
{
    struct timespec now;
    real_clock_gettime(clock, &now);
    return (uint64_t)(now.tv_sec * NS_PER_SECOND + now.tv_nsec);
}

/* Runs begin at the start of 2025, plus the seed in seconds, so srand(time(NULL)) repeats. */
enum { EPOCH_SECONDS = 1735689600, LONGEST_WAIT_SECONDS = 1 << 30 };

static uint64_t virtual_ns(clockid_t clock)
{
    if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID)
        return clock_busy_ns();
    bool is_date = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    uint64_t start_seconds = is_date ? EPOCH_SECONDS + sim.settings->seed % (1 << 28) : 0;
    return start_seconds * NS_PER_SECOND + clock_read_ns();
}

bool libc_time_left(clockid_t clock, bool is_absolute, const struct timespec *until, uint64_t *ns)
{
    if (until->tv_sec < 0 || until->tv_nsec < 0 || until->tv_nsec >= NS_PER_SECOND)
        return false;
    uint64_t from_ns = is_absolute ? virtual_ns(clock) + sim_thread()->last_skew_ns : 0;
    uint64_t seconds = MIN((uint64_t)until->tv_sec, from_ns / NS_PER_SECOND + LONGEST_WAIT_SECONDS);
    uint64_t until_ns = seconds * NS_PER_SECOND + (uint64_t)until->tv_nsec;
    *ns = until_ns - MIN(until_ns, from_ns);
    return true;
}

static int read_clock(clockid_t clock, struct timespec *now)
{
    if (!is_simulated() || clock < 0)
        return real_clock_gettime(clock, now);
    *now = timespec_of(clock_skewed_ns(virtual_ns(clock)));
    return 0;
}

INTERPOSED int clock_gettime(clockid_t clock, struct timespec *now)
{
    return read_clock(clock, now);
}

INTERPOSED int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, now) == 0 ? base : 0;
}

INTERPOSED int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    struct timespec exact;
    read_clock(CLOCK_REALTIME, &exact);
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    if (zone)
        memset(zone, 0, sizeof(struct timezone));
    return 0;
}

INTERPOSED time_t time(time_t *copy)
{
    struct timespec now;
    if (is_simulated())
        now.tv_sec = (time_t)(virtual_ns(CLOCK_REALTIME) / NS_PER_SECOND);
    else
        real_clock_gettime(CLOCK_REALTIME, &now);
    if (copy)
        *copy = now.tv_sec;
    return now.tv_sec;
}

INTERPOSED clock_t clock(void)
{
    struct timespec used;
    read_clock(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (NS_PER_SECOND / CLOCKS_PER_SEC);
}

INTERPOSED clock_t times(struct tms *used)
{
    if (!is_simulated())
        return syscall(SYS_times, used);
    uint64_t tick_ns = NS_PER_SECOND / (uint64_t)sysconf(_SC_CLK_TCK);
    struct tms *volatile wanted = used; /* Linux takes a null pointer */
    if (wanted)
        *wanted = (struct tms){.tms_utime = (clock_t)(clock_skewed_ns(clock_busy_ns()) / tick_ns)};
    return (clock_t)(clock_skewed_ns(clock_read_ns()) / tick_ns);
}

/* Its other figures, such as the memory in use, are real. Fortran's cpu_time reads none of them. */
INTERPOSED int getrusage(__rusage_who_t who, struct rusage *usage)
{
    int result = (int)syscall(SYS_getrusage, who, usage);
    if (!is_simulated() || result != 0 || who == RUSAGE_CHILDREN)
        return result;
    uint64_t us = clock_skewed_ns(clock_busy_ns()) / 1000;
    usage->ru_utime = (struct timeval){(time_t)(us / 1000000), (suseconds_t)(us % 1000000)};
    usage->ru_stime = (struct timeval){0};
    Dl_info caller;
    if (!sim.job->may_vary &&
        (!dladdr(__builtin_return_address(0), &caller) || !strstr(caller.dli_fname, "libgfortran")))
        sim.job->may_vary = true;
    return 0;
}

INTERPOSED int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until,
                               struct timespec *left)
{
    if (!is_simulated())
        return real_clock_nanosleep(clock, flags, until, left);
    uint64_t ns;
    if (!libc_time_left(clock, flags & TIMER_ABSTIME, until, &ns))
        return EINVAL;
    clock_sleep(ns);
    return 0;
}

INTERPOSED int nanosleep(const struct timespec *duration, struct timespec *left)
{
    int error = clock_nanosleep(CLOCK_REALTIME, 0, duration, left);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

INTERPOSED int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    int error = clock_nanosleep(CLOCK_REALTIME, 0, duration, left);
    return error == 0 ? 0 : error == EINTR ? -1 : -2;
}

INTERPOSED int usleep(useconds_t us)
{
    return nanosleep(&(struct timespec){us / 1000000, us % 1000000 * 1000L}, NULL);
}

INTERPOSED unsigned sleep(unsigned seconds)
{
    struct timespec left = {0};
    return nanosleep(&(struct timespec){seconds, 0}, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

/* With no descriptors it is a sleep, and the one that Python used before 3.11. */
INTERPOSED int select(int count, fd_set *reads, fd_set *writes, fd_set *errors,
                      struct timeval *duration)
{
    if (count != 0 || !duration || !is_simulated())
        return ORIGINAL(select)(count, reads, writes, errors, duration);
    struct timespec nap = {duration->tv_sec + duration->tv_usec / 1000000,
                           duration->tv_usec % 1000000 * 1000};
    *duration = (struct timeval){0};
    return nanosleep(&nap, NULL);
}
