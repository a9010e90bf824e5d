#include "model/schedule.h"

#include <stdlib.h>
#include <sys/param.h>

void schedule_clear(struct schedule *schedule)
{
    *schedule = (struct schedule){.steps = schedule->steps, .capacity = schedule->capacity};
}

void schedule_free(struct schedule *schedule)
{
    free(schedule->steps);
    *schedule = (struct schedule){0};
}

static inline void add_step(struct schedule *schedule, struct step step)
{
    if (schedule->count == schedule->capacity) {
        int capacity = MAX(16, 2 * schedule->capacity);
        struct step *steps = reallocarray(schedule->steps, (size_t)capacity, sizeof *steps);
        if (!steps) {
            schedule->out_of_memory = true;
            return;
        }
        schedule->steps = steps;
        schedule->capacity = capacity;
    }
    schedule->steps[schedule->count++] = step;
}

static inline void add_transfer(struct schedule *schedule, struct step step)
{
    add_step(schedule, step);
    schedule->transfers_in_round++;
    schedule->most_transfers_in_round =
        MAX(schedule->most_transfers_in_round, schedule->transfers_in_round);
}

void schedule_send(struct schedule *schedule, int peer, struct region from)
{
    add_transfer(schedule, (struct step){.kind = STEP_SEND, .peer = peer, .from = from});
}

void schedule_receive(struct schedule *schedule, int peer, struct region to)
{
    add_transfer(schedule, (struct step){.kind = STEP_RECEIVE, .peer = peer, .to = to});
}

void schedule_use_channel(struct schedule *schedule, int channel)
{
    if (!schedule->out_of_memory)
        schedule->steps[schedule->count - 1].channel = channel;
}

void schedule_wait(struct schedule *schedule)
{
    if (schedule->transfers_in_round > 0)
        add_step(schedule, (struct step){.kind = STEP_WAIT});
    schedule->transfers_in_round = 0;
}

void schedule_copy(struct schedule *schedule, struct region from, struct region to)
{
    if (from.bytes > 0 && !region_same_start(from, to))
        add_step(schedule, (struct step){.kind = STEP_COPY, .from = from, .to = to});
}

void schedule_reduce(struct schedule *schedule, struct region from, struct region to)
{
    if (from.bytes > 0)
        add_step(schedule, (struct step){.kind = STEP_REDUCE, .from = from, .to = to});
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
