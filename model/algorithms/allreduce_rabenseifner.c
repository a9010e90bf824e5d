/* Partners swap halves and each reduces the half that it keeps, until every member has one
 * finished share; the same rounds backwards then gather the shares.
 * Cost: 2 log p a + 2 nb (p - 1)/p, and two whole vectors more if p is no power of two. */
#include "model/algorithms/algorithms.h"

void allreduce_rabenseifner(struct schedule *schedule, const struct collective_call *call)
{
    struct region result = result_of(call);
    struct accumulator sum = accumulator_start(schedule, call, result);
    struct folding folding = folding_begin(schedule, call, &sum);
    int member = folding.member, shares = folding.members, first = 0, count = shares;
    if (member < 0) {
        folding_end(schedule, call, &folding);
        return;
    }
    for (int bit = 1; bit < shares; bit *= 2) {
        int peer = folding_rank_of(&folding, member ^ bit);
        count /= 2;
        first += member & bit ? count : 0;
        schedule_exchange(schedule, peer, shares_of(call, sum.value, first ^ count, count, shares),
                          peer, shares_of(call, accumulator_inbox(&sum), first, count, shares));
        accumulator_add(schedule, call, &sum, shares_of(call, result, first, count, shares),
                        peer < call->rank);
    }
    schedule_copy(schedule, shares_of(call, sum.value, first, 1, shares),
                  shares_of(call, result, first, 1, shares));
    for (int bit = shares / 2; bit > 0; bit /= 2) {
        int peer = folding_rank_of(&folding, member ^ bit);
        schedule_exchange(schedule, peer, shares_of(call, result, first, count, shares), peer,
                          shares_of(call, result, first ^ count, count, shares));
        first &= ~count;
        count *= 2;
    }
    folding_end(schedule, call, &folding);
}
