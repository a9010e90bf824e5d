/* A rank may wait, outside MPI, for another rank's file or pipe. Its turn is then lent to the
 * others, and from there on the order of the run depends on real time. */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/threads.h"
#include "launcher/local_job.h"

enum { ASLEEP_US = G_USEC_PER_SEC, SPINNING_IN_KERNEL_US = 3 * G_USEC_PER_SEC };
enum { STATE_FIELD = 0, USER_TIME_FIELD = 11, SYSTEM_TIME_FIELD = 12 };

struct activity {
    bool is_asleep;
    uint64_t user_ticks, system_ticks;
};

static char *read_process_file(pid_t pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static struct activity activity_of(pid_t pid)
{
    g_autofree char *status = read_process_file(pid, "stat");
    const char *after_name = strrchr(status, ')');
    g_auto(GStrv) fields = g_strsplit(after_name ? after_name + 2 : "", " ", 0);
    if (g_strv_length(fields) <= SYSTEM_TIME_FIELD)
        return (struct activity){0};
    return (struct activity){*fields[STATE_FIELD] == 'S',
                             g_ascii_strtoull(fields[USER_TIME_FIELD], NULL, 10),
                             g_ascii_strtoull(fields[SYSTEM_TIME_FIELD], NULL, 10)};
}

/* Typing, a slow reader of the output, and a command that the rank has started all end by
 * themselves. */
static bool waits_for_outside(pid_t pid)
{
    g_autofree char *call = read_process_file(pid, "syscall");
    char *rest;
    gint64 number = g_ascii_strtoll(call, &rest, 10);
    if (rest == call)
        return !*call;
    guint64 descriptor = g_ascii_strtoull(rest, NULL, 16);
    return number == SYS_wait4 || (number == SYS_read && descriptor == STDIN_FILENO) ||
           ((number == SYS_write || number == SYS_writev) && descriptor <= STDERR_FILENO);
}

bool watchdog_sees_reading(pid_t pid)
{
    g_autofree char *call = read_process_file(pid, "syscall"),
                    *reading = g_strdup_printf("%d 0x0 ", SYS_read);
    return g_str_has_prefix(call, reading);
}

/* Only a rank can work through the event queue, so one that is parked is woken to do it. */
static void fill_vacancy(struct launch *launch)
{
    struct job *job = launch->memory.job;
    for (int rank = 0; rank < job->settings.size && job->turn == TURN_VACANT; rank++)
        if (launch->pids[rank] && !job->ranks[rank].ended && job->ranks[rank].threads_inside > 0 &&
            job_offer_wakeup(&job->ranks[rank], WAKEUP_TAKE_VACANT_TURN))
            return;
}

static bool vacate(struct launch *launch, int rank)
{
    launch->memory.job->has_no_events = false;
    return atomic_compare_exchange_strong(
        &launch->memory.job->turn, &(uint32_t){TURN_IN_PROGRAM + (uint32_t)rank}, TURN_VACANT);
}

void watchdog_free_turn(struct launch *launch, int rank)
{
    vacate(launch, rank);
    fill_vacancy(launch);
}

/* The simulator cannot see a thread that waits for a sibling, as in pthread_join or at an OpenMP
 * barrier. If every thread sleeps on a futex and none has run between two looks, none ever will. */
static bool all_threads_are_stuck(struct watchdog *watchdog, const struct launch *launch)
{
    const struct job *job = launch->memory.job;
    uint64_t switches = 0;
    bool is_still =
        job->turn == TURN_VACANT && job->has_no_events && launch->started == job->settings.size;
    for (int rank = 0; rank < launch->started && is_still; rank++)
        is_still =
            !launch->pids[rank] || threads_freest(launch->pids[rank], &switches) == THREAD_ON_FUTEX;
    watchdog->still_ticks =
        is_still && switches == watchdog->switches_seen ? watchdog->still_ticks + 1 : 0;
    watchdog->switches_seen = switches;
    return watchdog->still_ticks > 1;
}

static void lend_turn(struct launch *launch, int rank)
{
    if (launch->memory.job->settings.is_light) {
        light_job_abandon(launch, phrase("rank %d waits outside MPI", rank));
    } else if (vacate(launch, rank)) {
        launch->memory.job->unrepeatable = true;
        fill_vacancy(launch);
    }
}

void watchdog_tick(struct watchdog *watchdog, struct launch *launch)
{
    struct job *job = launch->memory.job;
    uint32_t turn = job->turn;
    if (!job->settings.is_light && all_threads_are_stuck(watchdog, launch))
        job_stop(job, JOB_DEADLOCKED);
    if (!job->has_no_events && !job->settings.is_light)
        fill_vacancy(launch);
    if (turn < TURN_IN_PROGRAM || turn - TURN_IN_PROGRAM >= (uint32_t)job->settings.size ||
        (launch->running < 2 && !job->settings.is_light))
        return;
    int rank = (int)(turn - TURN_IN_PROGRAM);
    pid_t pid = launch->pids[job->settings.is_light ? 0 : rank];
    struct activity now = activity_of(pid);
    uint64_t user = now.user_ticks - watchdog->user_ticks,
             system = now.system_ticks - watchdog->system_ticks;
    gint64 held_us = g_get_monotonic_time() - watchdog->since_us;
    bool is_idle = now.is_asleep && user == 0;
    if (job->calls_entered != watchdog->calls_seen || user > system + 2) {
        *watchdog = (struct watchdog){job->calls_entered, now.user_ticks, now.system_ticks,
                                      .since_us = g_get_monotonic_time()};
    } else if ((is_idle ? held_us > ASLEEP_US
                        : held_us > SPINNING_IN_KERNEL_US &&
                              (now.is_asleep || system > 2 * user + 100)) &&
               !waits_for_outside(pid)) {
        lend_turn(launch, rank);
    }
}
