/* A collective operation as data: one rank's sends, receives, reductions and copies. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/inlining.h"

enum buffer { BUFFER_SEND, BUFFER_RECEIVE, BUFFER_SCRATCH, BUFFER_COUNT };

/* A stretch of a buffer's data, counted in packed bytes from the start of one of its blocks.
 * Algorithms therefore never meet a datatype. */
struct region {
    enum buffer buffer;
    int block;
    int64_t offset;
    int64_t bytes;
};

enum step_kind {
    STEP_SEND,    /* starts sending `from` to `peer` */
    STEP_RECEIVE, /* starts receiving `to` from `peer` */
    STEP_WAIT,    /* ends the round: finishes every transfer started so far */
    STEP_COPY,    /* to = from */
    STEP_REDUCE,  /* to = from (op) to, so `from` must come from the lower ranks */
};

struct step {
    enum step_kind kind;
    int peer;
    int channel;      /* tells apart the messages of two ranks that are neighbours twice over */
    int repeats : 26; /* of a copy, each so many of its lengths further on: */
    int from_step : 3, to_step : 3;
    struct region from, to;
};

static inline int64_t step_bytes(const struct step *step)
{
    return step->from.bytes * (1 + step->repeats);
}

/* Ends with an implied wait. Starts out zeroed, and may be cleared and built again. */
struct schedule {
    struct step *steps;
    int count, capacity;
    int transfers_in_round, most_transfers_in_round;
    int64_t scratch_bytes;
    bool out_of_memory;
    int most_alike_rounds; /* 0 for all; it outlasts clearing */
    int64_t rounds_left_out;
};

void schedule_clear(struct schedule *schedule);
void schedule_free(struct schedule *schedule);

void schedule_send(struct schedule *schedule, int peer, struct region from);
void schedule_receive(struct schedule *schedule, int peer, struct region to);
void schedule_wait(struct schedule *schedule);
void schedule_copy(struct schedule *schedule, struct region from, struct region to);
/* `count` copies, each `from_step` and `to_step` of their lengths after the last: -2 to 2. */
void schedule_copies(struct schedule *schedule, int count, struct region from, int from_step,
                     struct region to, int to_step);
void schedule_reduce(struct schedule *schedule, struct region from, struct region to);

/* Puts the transfer added last on a channel other than 0. */
void schedule_use_channel(struct schedule *schedule, int channel);

/* One whole round: a send, a receive and the wait for both. */
void schedule_exchange(struct schedule *schedule, int destination, struct region from, int source,
                       struct region to);

/* How many to add of `rounds` that all take the same time. Only a model asks for fewer. */
int schedule_alike_rounds(struct schedule *schedule, int rounds);

struct region schedule_scratch(struct schedule *schedule, int64_t bytes);

/* What the steps mean to one who walks a schedule: the library, which moves real data,
 * or `mpisim model`, which only adds up times. Each keeps its steps
 * in its own form. A result other than 0 stops the walk at that step, to be tried again later. */
struct step_actions {
    enum step_kind (*kind_of)(void *walker, int step);
    int (*start_transfer)(void *walker, int step);
    void (*work_locally)(void *walker, int step);
    int (*end_round)(void *walker);
};

/* Takes the steps from `*next` up to `end`, and the implied wait. Returns what stopped it, or 0. */
static ALWAYS_INLINE int schedule_walk(struct step_actions actions, void *walker, int *next,
                                       int end)
{
    for (int obstacle = 0; *next < end; ++*next) {
        enum step_kind kind = actions.kind_of(walker, *next);
        if (kind == STEP_WAIT)
            obstacle = actions.end_round(walker);
        else if (kind == STEP_SEND || kind == STEP_RECEIVE)
            obstacle = actions.start_transfer(walker, *next);
        else
            actions.work_locally(walker, *next);
        if (obstacle)
            return obstacle;
    }
    return actions.end_round(walker);
}

static inline struct region region_part(struct region whole, int64_t offset, int64_t bytes)
{
    return (struct region){whole.buffer, whole.block, whole.offset + offset, bytes};
}

static inline bool region_same_start(struct region first, struct region second)
{
    return first.buffer == second.buffer && first.block == second.block &&
           first.offset == second.offset;
}
