/* For LD_AUDIT: makes the loader take a stand-in wherever it is asked for another MPI's library,
 * even by a whole path, under an RPATH, or long after the program has started. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#include "job/stand_ins.h"

#define EXPORTED __attribute__((visibility("default")))

EXPORTED unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): link.h declares it */
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    static char path[PATH_MAX];
    const struct stand_in *stand_in = flag == LA_SER_ORIG ? stand_in_for(basename(name)) : NULL;
    Dl_info own;
    if (!stand_in || !dladdr(path, &own))
        return (char *)name;
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(own.dli_fname) - own.dli_fname),
             own.dli_fname, stand_in->file);
    return path;
}
