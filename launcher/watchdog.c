/* A rank may wait, outside MPI, for another rank's file or pipe, and a thread for its sibling's.
 * Its turn is then lent to the others, and from there on the order of the run depends on real time.
 */
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "launcher/local_job.h"

enum { ASLEEP_US = G_USEC_PER_SEC, SPINNING_IN_KERNEL_US = 3 * G_USEC_PER_SEC };
/* Of processor time, in which code that cannot be preempted may be spinning on a sibling's flag. */
enum { SPINNING_SECONDS = 2 };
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

static void lend_turn(struct launch *launch, int rank)
{
    if (launch->memory.job->settings.is_light) {
        light_job_abandon(launch, phrase("rank %d waits outside MPI", rank));
        return;
    }
    struct job *job = launch->memory.job;
    if (job->ranks[rank].has_ready_sibling)
        job->ranks[rank].threads_run_freely = job->has_free_threads = true;
    if (vacate(launch, rank)) {
        job->unrepeatable = true;
        fill_vacancy(launch);
    }
}

void watchdog_tick(struct watchdog *watchdog, struct launch *launch)
{
    struct job *job = launch->memory.job;
    uint32_t turn = job->turn;
    if (!job->has_no_events && !job->settings.is_light)
        fill_vacancy(launch);
    if (turn < TURN_IN_PROGRAM || turn - TURN_IN_PROGRAM >= (uint32_t)job->settings.size)
        return;
    int rank = (int)(turn - TURN_IN_PROGRAM);
    const struct job_rank *slot = &job->ranks[rank];
    if (launch->running < 2 && !job->settings.is_light && !slot->has_ready_sibling)
        return;
    pid_t pid = slot->running_thread && !slot->threads_run_freely
                    ? slot->running_thread
                    : launch->pids[job->settings.is_light ? 0 : rank];
    struct activity now = activity_of(pid);
    if (job->calls_entered != watchdog->calls_seen)
        watchdog->user_ticks_at_call = now.user_ticks;
    else if (slot->has_ready_sibling &&
             now.user_ticks >
                 watchdog->user_ticks_at_call + SPINNING_SECONDS * (uint64_t)sysconf(_SC_CLK_TCK))
        lend_turn(launch, rank);
    uint64_t user = now.user_ticks - watchdog->user_ticks,
             system = now.system_ticks - watchdog->system_ticks;
    gint64 held_us = g_get_monotonic_time() - watchdog->since_us;
    bool is_idle = now.is_asleep && user == 0;
    if (job->calls_entered != watchdog->calls_seen || user > system + 2) {
        *watchdog = (struct watchdog){job->calls_entered, now.user_ticks, now.system_ticks,
                                      g_get_monotonic_time(), watchdog->user_ticks_at_call};
    } else if ((is_idle ? held_us > ASLEEP_US
                        : held_us > SPINNING_IN_KERNEL_US &&
                              (now.is_asleep || system > 2 * user + 100)) &&
               !waits_for_outside(pid)) {
        lend_turn(launch, rank);
    }
}
