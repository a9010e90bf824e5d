#include "model/algorithms/algorithms.h"

struct accumulator accumulator_start(struct schedule *schedule, const struct collective_call *call,
                                     struct region home)
{
    return (struct accumulator){operand_of(call), home, schedule_scratch(schedule, home.bytes)};
}

struct region accumulator_inbox(const struct accumulator *sum)
{
    return region_same_start(sum->value, sum->home) ? sum->spare : sum->home;
}

void accumulator_add(struct schedule *schedule, const struct collective_call *call,
                     struct accumulator *sum, struct region part, bool from_lower_rank)
{
    struct region inbox = accumulator_inbox(sum);
    struct region theirs = region_part(inbox, part.offset, part.bytes);
    struct region mine = region_part(sum->value, part.offset, part.bytes);
    bool read_only = sum->value.buffer == BUFFER_SEND;

    if (call->order_matters ? !from_lower_rank : read_only) {
        schedule_reduce(schedule, mine, theirs);
        sum->value = inbox;
        return;
    }
    if (read_only) {
        struct region copy = region_part(sum->spare, part.offset, part.bytes);
        schedule_copy(schedule, mine, copy);
        sum->value = sum->spare;
        mine = copy;
    }
    schedule_reduce(schedule, theirs, mine);
}
