#include "model/brood.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <unistd.h>

/* The pipe closes a moment before the kernel hands the orphans over. */
static void await_adoption(const struct job *job, pid_t parent, const int pipe_ends[2])
{
    close(pipe_ends[1]);
    while (read(pipe_ends[0], &(char){0}, 1) != 0)
        continue;
    close(pipe_ends[0]);
    while (getppid() == parent)
        sched_yield();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != job->launcher_pid)
        _exit(EXIT_FAILURE);
}

int brood_hatch(struct job *job, int first, int count)
{
    int pipe_ends[2];
    pid_t parent = getpid();
    unsetenv(BROOD_VARIABLE);
    /* Another library's threads would not survive a fork. */
    if (!__libc_single_threaded || pipe2(pipe_ends, O_CLOEXEC) != 0)
        _exit(EXIT_FAILURE);
    for (int rank = first; rank < first + count; rank++) {
        pid_t pid = fork();
        if (pid == 0) {
            await_adoption(job, parent, pipe_ends);
            return rank;
        }
        if (pid < 0)
            break;
        job->ranks[rank].pid = pid;
    }
    _exit(0);
}
