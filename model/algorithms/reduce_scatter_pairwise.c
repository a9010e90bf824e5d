/* In round k a rank sends the rank k ahead its block and takes its own from the rank k behind.
 * Operands arrive as r - 1 ... 0, then p - 1 ... r + 1: each run is reduced by itself and the two
 * are joined last, which keeps rank order. Cost: (p - 1)(a + nb) for blocks of n. */
#include "model/algorithms/algorithms.h"

void reduce_scatter_pairwise(struct schedule *schedule, const struct collective_call *call)
{
    int64_t bytes = block_bytes(&call->receive, call->rank), offset = 0;
    for (int peer = 0; peer < call->rank; peer++)
        offset += block_bytes(&call->receive, peer);
    struct region lower = schedule_scratch(schedule, bytes);
    struct region upper = schedule_scratch(schedule, bytes);
    struct region inbox = schedule_scratch(schedule, bytes);

    struct region outgoing = region_part(operand_of(call), offset, bytes);
    schedule_copy(schedule, outgoing, lower);
    for (int round = 1; round < call->size; round++) {
        int destination = rank_after(call, call->rank, round);
        int source = rank_after(call, call->rank, -round);
        bool starts_upper = source == call->size - 1;
        outgoing.offset = destination == 0 ? 0 : outgoing.offset + outgoing.bytes;
        outgoing.bytes = block_bytes(&call->receive, destination);
        schedule_exchange(schedule, destination, outgoing, source, starts_upper ? upper : inbox);
        if (!starts_upper)
            schedule_reduce(schedule, inbox, source < call->rank ? lower : upper);
    }
    bool has_upper = call->rank < call->size - 1;
    if (has_upper)
        schedule_reduce(schedule, lower, upper);
    schedule_copy(schedule, has_upper ? upper : lower, region_part(result_of(call), 0, bytes));
}
