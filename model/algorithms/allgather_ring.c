/* Each round passes on the block that arrived in the last. Cost: (p - 1)(a + nb), blocks of n. */
#include "model/algorithms/algorithms.h"

void allgather_ring(struct schedule *schedule, const struct collective_call *call)
{
    int next = rank_after(call, call->rank, 1), previous = rank_after(call, call->rank, -1);
    if (!call->in_place)
        schedule_copy(schedule, send_block(call, 0), receive_block(call, call->rank));
    for (int round = 0, rounds = schedule_alike_rounds(schedule, call->size - 1); round < rounds;
         round++)
        schedule_exchange(schedule, next, receive_block(call, rank_after(call, call->rank, -round)),
                          previous, receive_block(call, rank_after(call, previous, -round)));
}
