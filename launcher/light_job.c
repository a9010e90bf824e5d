/* Watching over the one process that holds a job's light ranks. */
#include <sys/wait.h>
#include <unistd.h>

#include "launcher/local_job.h"

enum { ANSWER_US = 1000000, ANSWER_PER_RANK_US = 100 };

void light_job_prepare(struct launch *launch)
{
    struct job *job = launch->memory.job;
    job->light.is_input_seekable = lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0 && !isatty(STDIN_FILENO);
    job->light.is_repeatable = job->settings.size <= MOST_LOCAL_PROCESSES;
    for (int rank = 0; rank < job->settings.size; rank++)
        job->ranks[rank].is_light = true;
}

/* The signal is sent again and again, since it is ignored in the middle of a switch. */
void light_job_stop(struct launch *launch)
{
    gint64 now_us = g_get_monotonic_time();
    if (!launch->stopping_since_us)
        launch->stopping_since_us = now_us;
    bool is_overdue = now_us > launch->stopping_since_us + ANSWER_US +
                                   (gint64)launch->started * ANSWER_PER_RANK_US;
    if (launch->pids[0])
        kill(launch->pids[0], is_overdue ? SIGKILL : STOP_SIGNAL);
}

bool light_job_abandon(struct launch *launch, struct phrase reason)
{
    struct job *job = launch->memory.job;
    if (!job->light.is_repeatable)
        return false;
    job->light.reason_to_repeat = reason;
    if (launch->pids[0])
        kill(launch->pids[0], SIGKILL);
    return true;
}

void light_job_note_end(struct launch *launch, int status)
{
    struct job *job = launch->memory.job;
    int rank = CLAMP(job->turn_holder, 0, launch->started - 1);
    if (job->light.has_finished || *job->light.reason_to_repeat.text || job->stop != JOB_RUNNING)
        return;
    /* Processes would need even more memory. */
    if ((!WIFSIGNALED(status) || WTERMSIG(status) != SIGKILL) &&
        light_job_abandon(launch, phrase("rank %d crashed", rank)))
        return;
    job->ranks[rank].killed_by = WIFSIGNALED(status) ? (uint8_t)WTERMSIG(status) : SIGABRT;
    job_stop(job, JOB_FAILED);
}
