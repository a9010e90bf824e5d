/* What a simulated rank is: a process, or a light rank in a process that all share. */
#pragma once

#include "launcher/launcher.h"

/* For a request whose programs have been built. Fails if no kind that it allows can run the job. */
bool rank_kind_choose(struct launch_request *request, struct phrase *problem);

/* Runs light ranks, and then processes if those could not be trusted to the end. */
void launch_light_ranks(struct launch_request *request, struct run *run, struct phrase *problem);
