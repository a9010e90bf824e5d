/* A rank that stays loaded between the executions of a check, and forks for each of them.
 *
 * Every rank has an understudy of its own, so that ranks still do not share addresses. */
#ifndef MODEL_UNDERSTUDY_H
#define MODEL_UNDERSTUDY_H

#include <stdint.h>

/* "SOCKET,PIPE". The socket carries each copy's id out and its descriptors in. */
#define UNDERSTUDY_VARIABLE "MPISIM_UNDERSTUDY"

enum { CUE_JOB_FILE = 3, CUE_DESCRIPTORS }; /* after the three standard streams */

/* What goes into the pipe, which all understudies share, when a copy has ended. */
struct understudy_report {
    int32_t pid, status;
};

/* Returns only in a copy, whose streams have been replaced, and gives its job file. */
int understudy_wait_for_cue(const char *description);

#endif
