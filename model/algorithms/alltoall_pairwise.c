/* In round k, ranks r and (k - r) mod p swap blocks. Cost: (p - 1)(a + nb) for blocks of n. */
#include "model/algorithms/algorithms.h"

void alltoall_pairwise(struct schedule *schedule, const struct collective_call *call)
{
    int64_t largest = 0;
    for (int peer = 0; call->in_place && peer < call->size; peer++)
        largest = MAX(largest, block_bytes(&call->receive, peer));
    struct region saved = schedule_scratch(schedule, largest);

    for (int round = 0; round < call->size; round++) {
        int peer = rank_after(call, round, -call->rank);
        struct region incoming = receive_block(call, peer);
        struct region outgoing = call->in_place ? incoming : send_block(call, peer);
        if (peer == call->rank) {
            schedule_copy(schedule, outgoing, incoming);
            continue;
        }
        if (call->in_place) {
            outgoing = region_part(saved, 0, incoming.bytes);
            schedule_copy(schedule, incoming, outgoing);
        }
        schedule_exchange(schedule, peer, outgoing, peer, incoming);
    }
}
