/* How a rank ends the job when it cannot go on. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include "base/resource_limits.h"
#include "libmpi_sim/runtime/call.h"

/* With no launcher of ours to read the journal, asks the mpisim command to. */
void ending_show_own_findings(void)
{
    if (process->launcher != LAUNCHED_ALONE)
        return;
    char command[PATH_MAX], descriptor[16], rank[16];
    process_installed_path(command, "../../bin/mpisim");
    snprintf(descriptor, sizeof descriptor, "%d", process->job_file);
    snprintf(rank, sizeof rank, "%d", process->host.rank);
    fcntl(process->job_file, F_SETFD, 0);
    pid_t reporter;
    if (posix_spawn(&reporter, command, NULL, NULL,
                    (char *[]){command, "report-alone", descriptor, rank, NULL}, environ) == 0)
        while (waitpid(reporter, NULL, 0) < 0 && errno == EINTR)
            continue;
    else
        dprintf(STDERR_FILENO, _("mpisim: rank %d has a finding, but %s is not there to show it\n"),
                process->host.rank, command);
}

void ending_begin(void)
{
    sigset_t stop_signal;
    sigemptyset(&stop_signal);
    sigaddset(&stop_signal, STOP_SIGNAL);
    if (!settings()->is_light)
        pthread_sigmask(SIG_BLOCK, &stop_signal, NULL);
    if (!this_thread()->is_ending && ftrylockfile(stdout) == 0) {
        fflush(stdout);
        funlockfile(stdout);
    }
    this_thread()->is_ending = true;
    visits_record();
}

void ending_stop_job(int status)
{
    ending_begin();
    ending_show_own_findings();
    if (process->device && !process->host.slot->ended)
        process->device->abort(status);
    job_stop(process->host.job, JOB_FAILED);
}

_Noreturn void ending_fail(int status)
{
    ending_stop_job(status);
    _exit(status);
}

_Noreturn void ending_give_up(struct phrase problem)
{
    struct finding_record finding = finding_here(FINDING_LIMIT, SEVERITY_ERROR, problem);
    finding.why = phrase("this is a limit of the library or the machine, and no rule of MPI.");
    process_record(RECORD_FINDING, &finding, sizeof finding);
    ending_begin();
    job_stop(process->host.job, JOB_FAILED);
    ending_show_own_findings();
    _exit(STATUS_ERROR_FOUND);
}

_Noreturn void ending_out_of_memory(void)
{
    ending_give_up(limited_by_memory(phrase("the MPI library ran out of memory")));
}
