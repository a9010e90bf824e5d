/* Neighbouring ranges of ranks merge, doubling each round; the root holds any range that it is in,
 * the lowest rank any other. With 6 ranks and root 3: 1 to 0, 2 to 3 and 5 to 4, then 0 to 3, then
 * 4 to 3. The operands are grouped alike for every root. Cost: ceil(log p)(a + nb). */
#include "model/algorithms/algorithms.h"

static int holder_of(const struct collective_call *call, int first, int span)
{
    return call->root >= first && call->root < first + span ? call->root : first;
}

void reduce_binomial(struct schedule *schedule, const struct collective_call *call)
{
    bool is_root = call->rank == call->root;
    struct region home = is_root ? result_of(call) : schedule_scratch(schedule, call->send.bytes);
    struct accumulator sum = accumulator_start(schedule, call, home);
    for (int span = 1; span < call->size; span *= 2) {
        int other_first = (call->rank & -span) ^ span;
        if (other_first >= call->size)
            continue;
        int peer = holder_of(call, other_first, span);
        if (holder_of(call, call->rank & -(2 * span), 2 * span) == peer) {
            schedule_send(schedule, peer, sum.value);
            return;
        }
        schedule_receive(schedule, peer, accumulator_inbox(&sum));
        schedule_wait(schedule);
        accumulator_add(schedule, call, &sum, operand_of(call), peer < call->rank);
    }
    schedule_copy(schedule, sum.value, home);
}
