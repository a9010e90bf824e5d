/* One round with a message along every edge of the topology. */
#include "model/algorithms/algorithms.h"

void neighbor_direct(struct schedule *schedule, const struct collective_call *call)
{
    /* In a periodic dimension of 1 or 2 ranks both neighbours are the same rank, and what is sent
     * downwards must arrive as coming from above. */
    const struct neighbors *neighbors = call->neighbors;
    bool personal = call->collective == COLLECTIVE_NEIGHBOR_ALLTOALL;
    for (int i = 0; i < neighbors->source_count; i++) {
        if (neighbors->sources[i] < 0)
            continue;
        schedule_receive(schedule, neighbors->sources[i], receive_block(call, i));
        schedule_use_channel(schedule, neighbors->on_grid && i % 2 == 0);
    }
    for (int i = 0; i < neighbors->destination_count; i++) {
        if (neighbors->destinations[i] < 0)
            continue;
        schedule_send(schedule, neighbors->destinations[i], send_block(call, personal ? i : 0));
        schedule_use_channel(schedule, neighbors->on_grid && i % 2 == 1);
    }
}
