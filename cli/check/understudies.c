#include "cli/check/understudies.h"
#include "cli/launch.h"
#include "model/file_passing.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

int understudies_open(struct understudies *all)
{
    return pipe2(all->reports, O_CLOEXEC | O_NONBLOCK);
}

int understudy_connect(struct understudy *understudy)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    understudy->socket = ends[0];
    return ends[1];
}

pid_t understudy_perform(const struct understudy *understudy,
                         const int descriptors[CUE_DESCRIPTORS])
{
    int32_t pid;
    errno = ESRCH;
    return files_send(understudy->socket, "", 1, descriptors, CUE_DESCRIPTORS) &&
                   TEMP_FAILURE_RETRY(read(understudy->socket, &pid, sizeof pid)) == sizeof pid
               ? pid
               : -1;
}

pid_t understudies_reap(const struct understudies *all, int *status)
{
    struct understudy_report report;
    if (!all || read(all->reports[0], &report, sizeof report) != sizeof report)
        return 0;
    *status = report.status;
    return report.pid;
}

void understudies_dismiss(struct understudies *all)
{
    /* The waiting copy leaves when its socket closes, and its understudy when it cannot report. */
    close(all->reports[0]);
    close(all->reports[1]);
    for (struct understudy *understudy = all->ranks; understudy < all->ranks + MOST_UNDERSTUDIES;
         understudy++)
        if (understudy->pid > 0)
            close(understudy->socket);
    for (struct understudy *understudy = all->ranks; understudy < all->ranks + MOST_UNDERSTUDIES;
         understudy++)
        if (understudy->pid > 0)
            orphans_await(understudy->pid);
}
