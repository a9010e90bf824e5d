/* The limits that login nodes put on their users, named as the shell's ulimit names them. */
#pragma once

#include <stdint.h>
#include <sys/resource.h>

#include "base/phrase.h"

/* Of an RLIMIT_ constant. UINT64_MAX if there is none. */
uint64_t resource_limit(int resource);
/* Adds the limit, as in "ulimit -u 30", if there is one. */
struct phrase limited_by(struct phrase problem, int resource);
/* The same for whichever limit holds for memory. */
struct phrase limited_by_memory(struct phrase problem);

/* The machine's, or the container's if that is less. */
uint64_t resource_memory_bytes(void);

/* The text of an error number, with the limit that is the likely cause. */
struct phrase failure_cause(int error);
