/* Slot i holds the block that has i ranks to travel; round k moves on, 2^k ranks, every slot whose
 * number has bit k set. With 5 ranks the rounds move slots 1 3, then 2 3, then 4.
 * Cost: ceil(log p)(a + (p/2) nb) for blocks of n: fewer messages, more bytes. */
#include "model/algorithms/algorithms.h"

/* Copies the slots that have the bit into a packet or back, and returns the packet's size. */
static int64_t move_slots(struct schedule *schedule, const struct collective_call *call,
                          struct region slots, struct region packet, int bit, bool into_packet)
{
    /* They come in runs of `bit` slots, of which the last may be cut short. */
    int runs = call->size / (2 * bit), rest = MAX(0, call->size % (2 * bit) - bit);
    int64_t run_bytes = bit * call->receive.bytes, rest_bytes = rest * call->receive.bytes;
    struct region run = region_part(slots, run_bytes, run_bytes),
                  packed = region_part(packet, 0, run_bytes),
                  last = region_part(slots, (2 * runs + 1) * run_bytes, rest_bytes),
                  last_packed = region_part(packet, runs * run_bytes, rest_bytes);
    if (into_packet)
        schedule_copies(schedule, runs, run, 2, packed, 1);
    else
        schedule_copies(schedule, runs, packed, 1, run, 2);
    schedule_copy(schedule, into_packet ? last : last_packed, into_packet ? last_packed : last);
    return runs * run_bytes + rest_bytes;
}

void alltoall_bruck(struct schedule *schedule, const struct collective_call *call)
{
    int64_t block = call->receive.bytes, all = block * call->size, before = block * call->rank;
    struct region slots = schedule_scratch(schedule, all);
    struct region outgoing = schedule_scratch(schedule, all / 2);
    struct region incoming = schedule_scratch(schedule, all / 2);
    struct region input = {call->in_place ? BUFFER_RECEIVE : BUFFER_SEND, 0, 0, all};

    schedule_copy(schedule, region_part(input, before, all - before),
                  region_part(slots, 0, all - before));
    schedule_copy(schedule, region_part(input, 0, before),
                  region_part(slots, all - before, before));
    for (int bit = 1; bit < call->size; bit *= 2) {
        int64_t bytes = move_slots(schedule, call, slots, outgoing, bit, true);
        schedule_exchange(schedule, rank_after(call, call->rank, bit),
                          region_part(outgoing, 0, bytes), rank_after(call, call->rank, -bit),
                          region_part(incoming, 0, bytes));
        move_slots(schedule, call, slots, incoming, bit, false);
    }
    /* Slot i now holds the block from i ranks before this one. */
    schedule_copies(schedule, call->rank + 1, region_part(slots, 0, block), 1,
                    receive_block(call, call->rank), -1);
    schedule_copies(schedule, call->size - 1 - call->rank,
                    region_part(slots, before + block, block), 1,
                    receive_block(call, call->size - 1), -1);
}
