/* Two chains, from rank 0 up and from the last rank down, carry s segments to the root, and each
 * rank adds its own on the way. Cost: (p + s - 2)(a + nb/s) when the root is at an end. */
#include "model/algorithms/algorithms.h"

void reduce_pipelined(struct schedule *schedule, const struct collective_call *call)
{
    bool is_root = call->rank == call->root;
    bool hears_below = call->rank > 0 && call->rank <= call->root;
    bool hears_above = call->rank < call->size - 1 && call->rank >= call->root;
    int64_t total = call->send.bytes, offset = 0;
    int64_t segment_bytes = MAX(1, PIPELINE_SEGMENT_BYTES / call->item_bytes) * call->item_bytes;
    struct region home = is_root ? result_of(call) : schedule_scratch(schedule, total);
    const struct accumulator fresh = accumulator_start(schedule, call, home);

    do {
        struct region part =
            region_part(operand_of(call), offset, MIN(segment_bytes, total - offset));
        struct accumulator sum = fresh;
        for (int side = -1; side <= 1; side += 2) {
            if (side < 0 ? !hears_below : !hears_above)
                continue;
            schedule_receive(schedule, call->rank + side,
                             region_part(accumulator_inbox(&sum), offset, part.bytes));
            schedule_wait(schedule);
            accumulator_add(schedule, call, &sum, part, side < 0);
        }
        struct region finished = region_part(sum.value, offset, part.bytes);
        schedule_wait(schedule);
        if (is_root)
            schedule_copy(schedule, finished, region_part(home, offset, part.bytes));
        else
            schedule_send(schedule, call->rank + (call->rank < call->root ? 1 : -1), finished);
        offset += part.bytes;
    } while (offset < total);
}
