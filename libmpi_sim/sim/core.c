/* Only one rank runs at a time, and waking a process on an idle core costs several times as much as
 * switching to it. So ranks that outnumber the cores gather on one, which the launcher chooses. A
 * rank that starts a thread or a process gets all its cores back first. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>

#include <sys/single_threaded.h>

#include "libmpi_sim/sim/sim.h"

enum { NO_CORE = -1 };

static cpu_set_t own_cores;
static int bound_to = NO_CORE;
static bool stays_free;

static void set_free(void)
{
    if (bound_to != NO_CORE) {
        sched_setaffinity(0, sizeof own_cores, &own_cores);
        if (sched_getscheduler(0) == SCHED_BATCH)
            sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    }
    bound_to = NO_CORE;
    stays_free = true;
}

void core_prepare(void)
{
    sched_getaffinity(0, sizeof own_cores, &own_cores);
    pthread_atfork(NULL, NULL, set_free);
}

void core_follow_job(void)
{
    int core = sim.host->job->core;
    if (core == bound_to || stays_free || !__libc_single_threaded)
        return;
    /* Otherwise the rank that is woken often ousts the one that is about to sleep anyway. */
    if (bound_to == NO_CORE && sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)core, &one);
    if (CPU_ISSET((size_t)core, &own_cores) && sched_setaffinity(0, sizeof one, &one) == 0)
        bound_to = core;
    else
        set_free();
}

void core_make_way(void)
{
    if (bound_to == NO_CORE)
        return;
    CPU_CLR((size_t)bound_to, &own_cores);
    sched_setaffinity(0, sizeof own_cores, &own_cores);
}

__attribute__((visibility("default"))) int pthread_create(pthread_t *thread,
                                                          const pthread_attr_t *attributes,
                                                          void *(*start)(void *), void *argument)
{
    set_free();
    return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes,
                                                                             start, argument);
}
