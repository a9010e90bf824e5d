/* The ranks that have the data double each round. With 6 ranks and root 0: 0 to 4, then 0 to 2,
 * then 0 to 1, 2 to 3 and 4 to 5. Cost: ceil(log p)(a + nb). */
#include "model/algorithms/algorithms.h"

void bcast_binomial(struct schedule *schedule, const struct collective_call *call)
{
    struct region data = send_block(call, 0);
    int position = rank_after(call, call->rank, -call->root);
    int span = position ? position & -position : 2 * power_of_two_up_to(call->size);
    if (position) {
        schedule_receive(schedule, rank_after(call, call->rank, -span), data);
        schedule_wait(schedule);
    }
    for (span /= 2; span > 0; span /= 2)
        if (position + span < call->size)
            schedule_send(schedule, rank_after(call, call->rank, span), data);
}
