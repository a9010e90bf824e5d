/* A launcher that is killed outright cannot save the run's trace, so a sleeping copy of it does. */
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/launch.h"

static pid_t keeper;

bool keeper_takes_over(struct facts *facts)
{
    pid_t launcher = getpid();
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    keeper = fork();
    if (keeper != 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        at_quick_exit(keeper_dismiss);
        return false;
    }
    setsid(); /* the whole process group may be killed */
    prctl(PR_SET_NAME, "mpisim-keeper");
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    while (getppid() == launcher)
        sigwaitinfo(&all, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_SETMASK, &before, NULL);
    facts->stop = JOB_INTERRUPTED;
    facts->stop_signal = SIGKILL;
    return true;
}

void keeper_await_end(pid_t pid, gint64 deadline_us)
{
    int process = (int)syscall(SYS_pidfd_open, pid, 0);
    if (process < 0)
        return;
    poll(&(struct pollfd){process, POLLIN, 0}, 1,
         (int)MAX(0, (deadline_us - g_get_monotonic_time()) / 1000));
    close(process);
}

void keeper_dismiss(void)
{
    if (keeper > 0 && kill(keeper, SIGKILL) == 0)
        waitpid(keeper, NULL, 0);
    keeper = 0;
}
