/* Round k passes the running result to the rank 2^k ahead. With 6 ranks, rank 5 covers 4-5, then
 * 2-5, then 0-5. Cost: ceil(log p)(a + nb). */
#include "model/algorithms/algorithms.h"

static void scan(struct schedule *schedule, const struct collective_call *call, bool exclusive)
{
    struct region result = result_of(call);
    struct region running = exclusive ? schedule_scratch(schedule, result.bytes) : result;
    struct region inbox = schedule_scratch(schedule, result.bytes);
    schedule_copy(schedule, operand_of(call), running);
    for (int distance = 1; distance < call->size; distance *= 2) {
        if (call->rank + distance < call->size)
            schedule_send(schedule, call->rank + distance, running);
        if (call->rank < distance)
            continue;
        schedule_receive(schedule, call->rank - distance, inbox);
        schedule_wait(schedule);
        schedule_reduce(schedule, inbox, running);
        if (exclusive && distance == 1)
            schedule_copy(schedule, inbox, result);
        else if (exclusive)
            schedule_reduce(schedule, inbox, result);
    }
}

void scan_recursive_doubling(struct schedule *schedule, const struct collective_call *call)
{
    scan(schedule, call, false);
}

void exscan_recursive_doubling(struct schedule *schedule, const struct collective_call *call)
{
    scan(schedule, call, true);
}
