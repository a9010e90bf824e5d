/* The data flows down a chain in s segments; a rank forwards one while it receives the next.
 * Cost: (p + s - 2)(a + nb/s), which tends to nb for long messages. */
#include "model/algorithms/algorithms.h"

void bcast_pipelined(struct schedule *schedule, const struct collective_call *call)
{
    struct region data = send_block(call, 0);
    int position = rank_after(call, call->rank, -call->root);
    int64_t offset = 0;
    do {
        struct region segment =
            region_part(data, offset, MIN(PIPELINE_SEGMENT_BYTES, data.bytes - offset));
        if (position > 0)
            schedule_receive(schedule, rank_after(call, call->rank, -1), segment);
        schedule_wait(schedule);
        if (position < call->size - 1)
            schedule_send(schedule, rank_after(call, call->rank, 1), segment);
        offset += segment.bytes;
    } while (offset < data.bytes);
}
