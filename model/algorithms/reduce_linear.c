/* The root takes every operand itself: those below it downwards, then those above it upwards,
 * which keeps them in rank order. Cost: (p - 1)(a + nb). */
#include "model/algorithms/algorithms.h"

void reduce_linear(struct schedule *schedule, const struct collective_call *call)
{
    if (call->rank != call->root) {
        schedule_send(schedule, call->root, operand_of(call));
        return;
    }
    struct accumulator sum = accumulator_start(schedule, call, result_of(call));
    for (int taken = 1; taken < call->size; taken++) {
        int peer = taken <= call->root ? call->root - taken : taken;
        schedule_receive(schedule, peer, accumulator_inbox(&sum));
        schedule_wait(schedule);
        accumulator_add(schedule, call, &sum, operand_of(call), peer < call->root);
    }
    schedule_copy(schedule, sum.value, result_of(call));
}
