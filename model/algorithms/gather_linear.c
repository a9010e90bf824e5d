/* Every rank sends its block straight to the root. Cost: (p - 1)(a + nb) for blocks of n. */
#include "model/algorithms/algorithms.h"

void gather_linear(struct schedule *schedule, const struct collective_call *call)
{
    if (call->rank != call->root) {
        schedule_send(schedule, call->root, send_block(call, 0));
        return;
    }
    for (int peer = 0; peer < call->size; peer++)
        if (peer != call->root)
            schedule_receive(schedule, peer, receive_block(call, peer));
    if (!call->in_place)
        schedule_copy(schedule, send_block(call, 0), receive_block(call, call->root));
}
