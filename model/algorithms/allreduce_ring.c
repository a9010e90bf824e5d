/* Each of p shares goes round the ring twice: once collecting operands, once finished. A share
 * starts at its own rank, so the operation must commute. Cost: 2(p - 1)(a + nb/p). */
#include "model/algorithms/algorithms.h"

static struct region share(const struct collective_call *call, struct region whole, int behind)
{
    return shares_of(call, whole, rank_after(call, call->rank, -behind), 1, call->size);
}

void allreduce_ring(struct schedule *schedule, const struct collective_call *call)
{
    int next = rank_after(call, call->rank, 1), previous = rank_after(call, call->rank, -1);
    struct region result = result_of(call), operand = operand_of(call);
    struct region inbox = call->in_place ? schedule_scratch(schedule, result.bytes) : result;
    if (call->size == 1)
        schedule_copy(schedule, operand, result);
    for (int round = 0, rounds = schedule_alike_rounds(schedule, call->size - 1); round < rounds;
         round++) {
        schedule_exchange(schedule, next, share(call, round ? result : operand, round), previous,
                          share(call, inbox, round + 1));
        schedule_reduce(schedule, share(call, call->in_place ? inbox : operand, round + 1),
                        share(call, result, round + 1));
    }
    for (int round = 0, rounds = schedule_alike_rounds(schedule, call->size - 1); round < rounds;
         round++)
        schedule_exchange(schedule, next, share(call, result, round - 1), previous,
                          share(call, result, round));
}
