/* The scheduler as the OpenMP runtime sees it. */
#include "libmpi_sim/sim/threads/threads.h"

#include <errno.h>
#include <limits.h>

static enum thread_entry enter(const void *caller)
{
    return is_simulated() && threads_open() ? threads_enter(caller) : ENTRY_REFUSED;
}

static void leave(enum thread_entry entry)
{
    if (entry != ENTRY_REFUSED)
        threads_end_wait();
    threads_leave(entry);
}

static int cores(void)
{
    return is_simulated() ? (int)sim.slot->cores : 1;
}

static int start(void *(*routine)(void *), void *argument, size_t stack_bytes)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (stack_bytes)
        pthread_attr_setstacksize(&attributes, stack_bytes);
    int error = thread_create(&(pthread_t){0}, &attributes, routine, argument, true);
    pthread_attr_destroy(&attributes);
    return error;
}

static void give_up(const char *name)
{
    if (is_simulated())
        sim.host->give_up(
            name
                ? phrase("a library calls %s, which the simulator's OpenMP lacks; use --real", name)
                : phrase("OpenMP cannot have the memory or the threads that it needs"));
}

static void begin_region(int size, int number, const void *caller)
{
    own_thread()->caller = caller;
    if (number == 0)
        threads_count_concurrent(1, true);
    thread_trace(THREAD_ENTERS_REGION,
                 (struct event){.bytes = (uint64_t)size,
                                .tag = number > 0 ? own_thread()->wait.other : NO_THREAD});
}

static void end_region(int size, int number)
{
    threads_end_wait();
    thread_trace(THREAD_LEAVES_REGION,
                 (struct event){.bytes = (uint64_t)size, .tag = NO_THREAD, .mode = number > 0});
    if (number == 0)
        threads_count_concurrent(-1, false);
}

static void leave_barrier(void)
{
    if (!sim.is_controlled || own_thread()->number == 0)
        return;
    threads_end_wait();
    sim.clock_ns += CREATION_NS;
    threads_catch_up();
}

static void wait(const void *object, enum thread_wait_kind kind)
{
    threads_wait(object, kind, NO_THREAD, FOREVER);
}

static void wake_all(const void *object)
{
    if (threads_wake(object, INT_MAX) > 0)
        sim.clock_ns += WAKING_NS;
}

static int take_word(void *word)
{
    return *(int *)word ? EBUSY : (*(int *)word = 1, 0);
}

static bool lock(int *word, enum thread_wait_kind kind, bool waits)
{
    return threads_lock((struct lock_attempt){word, kind, take_word, FOREVER, !waits}) == 0;
}

static void unlock(int *word)
{
    *word = 0;
    threads_unlock(word, true);
}

static const struct thread_services services = {
    .enter = enter,
    .leave = leave,
    .cores = cores,
    .start = start,
    .give_up = give_up,
    .begin_region = begin_region,
    .end_region = end_region,
    .catch_up = threads_approach,
    .approach_work = threads_approach_work,
    .leave_barrier = leave_barrier,
    .wait = wait,
    .wake_all = wake_all,
    .release = threads_release,
    .acquire = threads_acquire,
    .forget = threads_forget,
    .lock = lock,
    .unlock = unlock,
};

thread_services_function MPIX_Sim_thread_services;

__attribute__((visibility("default"))) const struct thread_services *MPIX_Sim_thread_services(void)
{
    return &services;
}
