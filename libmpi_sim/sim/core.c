/* Where ranks run when they outnumber the cores.
 *
 * Only one runs at a time, and waking a process on an idle core costs several times as much as
 * switching to it. So they gather on one core, which the launcher chooses. A master, which gets
 * every other turn, does better to spin on a core of its own. A rank that starts a thread or a
 * process gets all its cores back first. */
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/param.h>
#include <sys/single_threaded.h>

#include "libmpi_sim/sim/sim.h"

enum { NO_CORE = -1, QUICK_RETURNS_OF_MASTER = 512, COST_OF_SLOW_RETURN = 32 };

static cpu_set_t own_cores;
static int job_core = NO_CORE; /* as it was when this rank last moved */
static bool stays_free, is_away, spins;
static int quick_returns;

static void set_free(void)
{
    if (job_core != NO_CORE) {
        sched_setaffinity(0, sizeof own_cores, &own_cores);
        if (sched_getscheduler(0) == SCHED_BATCH)
            sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
    }
    job_core = NO_CORE;
    stays_free = true;
    spins = false;
}

static void move(int core, bool goes_away)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET((size_t)core, &cores);
    if (goes_away)
        CPU_XOR(&cores, &cores, &own_cores);
    job_core = core;
    is_away = goes_away;
    if (!CPU_ISSET((size_t)core, &own_cores) || sched_setaffinity(0, sizeof cores, &cores) != 0)
        set_free();
}

void core_prepare(void)
{
    pthread_atfork(NULL, NULL, set_free);
}

void core_follow_job(void)
{
    int core = sim.host->job->core;
    bool goes_away = spins && sim.host->job->master == sim.rank + 1;
    if ((core == job_core && goes_away == is_away) || stays_free || !__libc_single_threaded)
        return;
    if (job_core == NO_CORE) {
        sched_getaffinity(0, sizeof own_cores, &own_cores);
        /* Otherwise the rank that is woken often ousts the one that is about to sleep anyway. */
        if (sched_getscheduler(0) == SCHED_OTHER)
            sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
    }
    move(core, goes_away);
}

bool core_allows_spinning(void)
{
    return !sim.settings->shares_cores || spins;
}

void core_note_return(bool was_quick)
{
    if (job_core == NO_CORE)
        return;
    quick_returns = was_quick ? MIN(quick_returns + 1, QUICK_RETURNS_OF_MASTER)
                              : MAX(quick_returns - COST_OF_SLOW_RETURN, 0);
    if (quick_returns == QUICK_RETURNS_OF_MASTER && !spins && CPU_COUNT(&own_cores) > 1) {
        spins = true;
        sim.host->job->master = sim.host->job->master ? sim.host->job->master : sim.rank + 1;
    } else if (quick_returns == 0 && spins) {
        spins = false;
        sim.host->job->master = sim.host->job->master == sim.rank + 1 ? 0 : sim.host->job->master;
    }
}

void core_make_way(void)
{
    if (job_core != NO_CORE && !is_away)
        move(job_core, true);
}

__attribute__((visibility("default"))) int pthread_create(pthread_t *thread,
                                                          const pthread_attr_t *attributes,
                                                          void *(*start)(void *), void *argument)
{
    set_free();
    return ((__typeof__(&pthread_create))dlsym(RTLD_NEXT, "pthread_create"))(thread, attributes,
                                                                             start, argument);
}
