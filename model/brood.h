/* The ranks of a large simulation are forked before main, which is quicker and smaller than
 * starting each afresh. They then share addresses, so small runs are not started this way. */
#ifndef MODEL_BROOD_H
#define MODEL_BROOD_H

#include "model/job.h"

enum { LEAST_BROOD = 64 };

/* Returns only in the copies, each with its rank, as children of the launcher. The
 * slots of those that could not be made keep an id of 0. */
int brood_hatch(struct job *job, int first, int count);

#endif
