#include "model/understudy.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool pass_descriptors(int socket, int descriptors[CUE_DESCRIPTORS], bool sends)
{
    enum { BYTES = sizeof(int[CUE_DESCRIPTORS]) };
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(BYTES)];
    } control = {.space = ""};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    control.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(BYTES), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), descriptors, BYTES);
    bool has_passed =
        (sends ? sendmsg(socket, &message, MSG_NOSIGNAL) : recvmsg(socket, &message, 0)) == 1;
    memcpy(descriptors, CMSG_DATA(&control.header), BYTES);
    return has_passed;
}

bool understudy_cue(int socket, const int descriptors[CUE_DESCRIPTORS])
{
    int copy[CUE_DESCRIPTORS];
    return pass_descriptors(socket, memcpy(copy, descriptors, sizeof copy), true);
}

static int take_cue(int socket, int reports)
{
    int descriptors[CUE_DESCRIPTORS] = {0};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!pass_descriptors(socket, descriptors, false))
        _exit(0);
    close(socket);
    close(reports);
    for (int stream = 0; stream < CUE_JOB_FILE; stream++) {
        dup2(descriptors[stream], stream);
        close(descriptors[stream]);
    }
    return descriptors[CUE_JOB_FILE];
}

int understudy_wait_for_cue(const char *description)
{
    char *comma;
    int socket = (int)strtol(description, &comma, 10), reports = (int)strtol(comma + 1, NULL, 10);

    unsetenv(UNDERSTUDY_VARIABLE);
    for (struct understudy_report report; (report.pid = fork()) != 0;)
        if (report.pid < 0 || write(socket, &report.pid, sizeof report.pid) < 0 ||
            waitpid(report.pid, &report.status, 0) < 0 ||
            write(reports, &report, sizeof report) < 0)
            _exit(1);
    return take_cue(socket, reports);
}
