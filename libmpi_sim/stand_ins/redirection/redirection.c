/* For LD_AUDIT: makes the loader take a stand-in wherever it is asked for another MPI's library,
 * even by a whole path, under an RPATH, or long after the program has started. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job/stand_ins.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED unsigned la_version(unsigned version)
{
    /* valgrind confuses our C library with the program's, so there we ask to be unloaded. */
    if (strstr(getenv("LD_PRELOAD") ?: "", "vgpreload"))
        return 0;
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* A name such as libmpi.so says nothing, but leads to a file such as libmpi.so.40.30.4. */
static const struct stand_in *stand_in_behind(const char *link)
{
    char target[PATH_MAX];
    if (!strchr(link, '/') || strncmp(basename(link), "libmpi", strlen("libmpi")) != 0 ||
        !realpath(link, target))
        return NULL;
    char *version = strstr(basename(target), ".so.");
    if (version)
        *strchrnul(version + strlen(".so."), '.') = '\0';
    return stand_in_for(basename(target));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): link.h declares it */
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    static char path[PATH_MAX];
    const struct stand_in *stand_in = flag == LA_SER_ORIG ? stand_in_for(basename(name)) : NULL;
    if (!stand_in)
        stand_in = stand_in_behind(name);
    Dl_info own;
    if (!stand_in || !dladdr(path, &own))
        return (char *)name;
    /* Once it is searching, the loader keeps its own path for the file. A stand-in must know where
     * it lies, so it is then reached through an empty library that needs it. */
    snprintf(path, sizeof path, "%.*s%s%s", (int)(basename(own.dli_fname) - own.dli_fname),
             own.dli_fname, stand_in->file, flag == LA_SER_ORIG ? "" : ".user");
    return path;
}
