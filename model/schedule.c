#include "model/schedule.h"

#include <stdlib.h>
#include <sys/param.h>

void schedule_clear(struct schedule *schedule)
{
    *schedule = (struct schedule){.steps = schedule->steps,
                                  .capacity = schedule->capacity,
                                  .most_alike_rounds = schedule->most_alike_rounds};
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->steps);
    *schedule = (struct schedule){0};
}

/* The caller fills in the regions that this kind of step has. */
static inline struct step *add_step(struct schedule *schedule, enum step_kind kind, int peer)
{
    static struct step discarded;
    if (schedule->count == schedule->capacity) {
        int capacity = MAX(16, 2 * schedule->capacity);
        struct step *steps = reallocarray(schedule->steps, (size_t)capacity, sizeof *steps);
        schedule->out_of_memory |= !steps;
        if (!steps)
            return &discarded;
        schedule->steps = steps;
        schedule->capacity = capacity;
    }
    struct step *step = &schedule->steps[schedule->count++];
    *step = (struct step){.kind = kind, .peer = peer};
    return step;
}

/* Member by member, because a wide copy of what was just stored has to wait for those stores. */
static inline void set_region(struct region *place, struct region region)
{
    place->buffer = region.buffer;
    place->block = region.block;
    place->offset = region.offset;
    place->bytes = region.bytes;
}

static inline struct step *add_transfer(struct schedule *schedule, enum step_kind kind, int peer)
{
    schedule->transfers_in_round++;
    schedule->most_transfers_in_round =
        MAX(schedule->most_transfers_in_round, schedule->transfers_in_round);
    return add_step(schedule, kind, peer);
}

static struct step *add_local_step(struct schedule *schedule, enum step_kind kind,
                                   struct region from, struct region to)
{
    struct step *step = add_step(schedule, kind, 0);
    set_region(&step->from, from);
    set_region(&step->to, to);
    return step;
}

void schedule_send(struct schedule *schedule, int peer, struct region from)
{
    set_region(&add_transfer(schedule, STEP_SEND, peer)->from, from);
}

void schedule_receive(struct schedule *schedule, int peer, struct region to)
{
    set_region(&add_transfer(schedule, STEP_RECEIVE, peer)->to, to);
}

void schedule_use_channel(struct schedule *schedule, int channel)
{
    if (!schedule->out_of_memory)
        schedule->steps[schedule->count - 1].channel = channel;
}

void schedule_wait(struct schedule *schedule)
{
    if (schedule->transfers_in_round > 0)
        add_step(schedule, STEP_WAIT, 0);
    schedule->transfers_in_round = 0;
}

void schedule_copy(struct schedule *schedule, struct region from, struct region to)
{
    if (from.bytes > 0 && !region_same_start(from, to))
        add_local_step(schedule, STEP_COPY, from, to);
}

void schedule_copies(struct schedule *schedule, int count, struct region from, int from_step,
                     struct region to, int to_step)
{
    if (count == 0 || from.bytes == 0)
        return;
    struct step *step = add_local_step(schedule, STEP_COPY, from, to);
    step->repeats = count - 1;
    step->from_step = from_step;
    step->to_step = to_step;
}

void schedule_reduce(struct schedule *schedule, struct region from, struct region to)
{
    if (from.bytes > 0)
        add_local_step(schedule, STEP_REDUCE, from, to);
}

void schedule_exchange(struct schedule *schedule, int destination, struct region from, int source,
                       struct region to)
{
    schedule_send(schedule, destination, from);
    schedule_receive(schedule, source, to);
    schedule_wait(schedule);
}

struct region schedule_scratch(struct schedule *schedule, int64_t bytes)
{
    struct region region = {BUFFER_SCRATCH, 0, schedule->scratch_bytes, bytes};
    schedule->scratch_bytes += bytes;
    return region;
}

int schedule_alike_rounds(struct schedule *schedule, int rounds)
{
    int added = schedule->most_alike_rounds ? MIN(rounds, schedule->most_alike_rounds) : rounds;
    schedule->rounds_left_out += rounds - added;
    return added;
}
