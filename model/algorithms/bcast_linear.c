/* The root sends to every rank itself. Cost: (p - 1)(a + nb). */
#include "model/algorithms/algorithms.h"

void bcast_linear(struct schedule *schedule, const struct collective_call *call)
{
    struct region data = send_block(call, 0);
    if (call->rank != call->root) {
        schedule_receive(schedule, call->root, data);
        return;
    }
    for (int distance = 1; distance < call->size; distance++)
        schedule_send(schedule, rank_after(call, call->root, distance), data);
}
