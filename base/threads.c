#include "base/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { TEXT_BYTES = 512 };

static bool is_free(DIR *tasks, const char *thread)
{
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s/syscall", thread);
    int file = openat(dirfd(tasks), text, O_RDONLY | O_CLOEXEC);
    ssize_t bytes = read(file, text, sizeof text - 1);
    text[MAX(bytes, 0)] = '\0';
    close(file);

    long number;
    unsigned long operation, time_limit;
    if (sscanf(text, "%ld %*x %lx %*x %lx", &number, &operation, &time_limit) != 3)
        return true;
    operation &= (unsigned long)FUTEX_CMD_MASK;
    if (number == SYS_futex)
        return time_limit || (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET);
#ifdef SYS_poll
    if (number == SYS_poll || number == SYS_epoll_wait)
        return false;
#endif
    return number != SYS_ppoll && number != SYS_epoll_pwait;
}

bool threads_have_free_one(void)
{
    DIR *tasks = opendir("/proc/self/task");
    bool has_one = !tasks;
    for (const struct dirent *task; !has_one && (task = readdir(tasks));)
        has_one = *task->d_name != '.' && strtol(task->d_name, NULL, 10) != gettid() &&
                  is_free(tasks, task->d_name);
    if (tasks)
        closedir(tasks);
    return has_one;
}
