/* Round k signals the rank 2^k ahead. With 5 ranks, rank 0 hears from 4, 3 and 1, and through
 * them from everyone. Cost: ceil(log p) a. */
#include "model/algorithms/algorithms.h"

void barrier_dissemination(struct schedule *schedule, const struct collective_call *call)
{
    struct region nothing = schedule_scratch(schedule, 0);
    for (int distance = 1; distance < call->size; distance *= 2)
        schedule_exchange(schedule, rank_after(call, call->rank, distance), nothing,
                          rank_after(call, call->rank, -distance), nothing);
}
