/* In round k, members that differ in bit k swap whole vectors and both reduce them.
 * Cost: log p (a + nb), and two more messages if p is no power of two. */
#include "model/algorithms/algorithms.h"

void allreduce_recursive_doubling(struct schedule *schedule, const struct collective_call *call)
{
    /* Partners compute the same thing twice, and even MPI_MAX can tell (0, -0) from (-0, 0). */
    struct collective_call ordered = *call;
    ordered.order_matters = true;

    struct accumulator sum = accumulator_start(schedule, call, result_of(call));
    struct folding folding = folding_begin(schedule, call, &sum);
    if (folding.member >= 0) {
        for (int bit = 1; bit < folding.members; bit *= 2) {
            int peer = folding_rank_of(&folding, folding.member ^ bit);
            schedule_send(schedule, peer, sum.value);
            if (peer < call->rank &&
                sum.value.buffer == BUFFER_SEND) { /* This rank's operand must be writable; copying
                                                      it now hides that in the wait. */
                schedule_copy(schedule, sum.value, sum.home);
                sum.value = sum.home;
            }
            schedule_receive(schedule, peer, accumulator_inbox(&sum));
            schedule_wait(schedule);
            accumulator_add(schedule, &ordered, &sum, operand_of(call), peer < call->rank);
        }
        schedule_copy(schedule, sum.value, result_of(call));
    }
    folding_end(schedule, call, &folding);
}
