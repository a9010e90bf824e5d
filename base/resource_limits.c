#include "base/resource_limits.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int resource;
    const char *flag;
    uint64_t unit;
} limits[] = {
    {RLIMIT_NPROC, "-u", 1},    {RLIMIT_AS, "-v", 1024},  {RLIMIT_DATA, "-d", 1024},
    {RLIMIT_FSIZE, "-f", 1024}, {RLIMIT_NOFILE, "-n", 1}, {RLIMIT_CPU, "-t", 1},
};

enum { LIMIT_COUNT = sizeof limits / sizeof *limits };

uint64_t resource_limit(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX
                                                                               : limit.rlim_cur;
}

struct phrase limited_by(struct phrase problem, int resource)
{
    for (int i = 0; i < LIMIT_COUNT && resource_limit(resource) != UINT64_MAX; i++)
        if (limits[i].resource == resource)
            return phrase("%s (your limit is ulimit %s %lu)", problem.text, limits[i].flag,
                          resource_limit(resource) / limits[i].unit);
    return problem;
}

struct phrase limited_by_memory(struct phrase problem)
{
    return limited_by(
        problem, resource_limit(RLIMIT_AS) < resource_limit(RLIMIT_DATA) ? RLIMIT_AS : RLIMIT_DATA);
}

uint64_t resource_memory_bytes(void)
{
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize(), allowed = bytes;
    FILE *limit = fopen("/sys/fs/cgroup/memory.max", "re");
    if (limit && fscanf(limit, "%lu", &allowed) == 1 && allowed < bytes)
        bytes = allowed;
    if (limit)
        fclose(limit);
    return bytes;
}

struct phrase failure_cause(int error)
{
    struct phrase cause = phrase("%s", strerror(error));
    return error == ENOMEM   ? limited_by_memory(cause)
           : error == EAGAIN ? limited_by(cause, RLIMIT_NPROC)
           : error == EFBIG  ? limited_by(cause, RLIMIT_FSIZE)
           : error == EMFILE ? limited_by(cause, RLIMIT_NOFILE)
                             : cause;
}
