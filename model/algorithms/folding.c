#include "model/algorithms/algorithms.h"

struct folding folding_begin(struct schedule *schedule, const struct collective_call *call,
                             struct accumulator *sum)
{
    int members = power_of_two_up_to(call->size), pairs = call->size - members;
    if (call->rank >= 2 * pairs)
        return (struct folding){members, pairs, call->rank - pairs};
    if (call->rank % 2 == 0) {
        schedule_send(schedule, call->rank + 1, sum->value);
        schedule_wait(schedule);
        return (struct folding){members, pairs, -1};
    }
    schedule_receive(schedule, call->rank - 1, accumulator_inbox(sum));
    schedule_wait(schedule);
    accumulator_add(schedule, call, sum, operand_of(call), true);
    return (struct folding){members, pairs, call->rank / 2};
}

int folding_rank_of(const struct folding *folding, int member)
{
    return member < folding->pairs ? 2 * member + 1 : member + folding->pairs;
}

void folding_end(struct schedule *schedule, const struct collective_call *call,
                 const struct folding *folding)
{
    if (folding->member < 0)
        schedule_receive(schedule, call->rank + 1, result_of(call));
    else if (folding->member < folding->pairs)
        schedule_send(schedule, call->rank - 1, result_of(call));
}
