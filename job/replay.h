/* One execution of the checker's search is a function from a replay to a result.
 *
 * Decisions are numbered as they come up, and each has a usual outcome. An execution is therefore
 * named by the few decisions that it takes otherwise, and that list is its replay token. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "job/fill.h"

enum {
    MOST_CONTROLLED_RANKS = 1024,
    SPAWNED_RANKS_FOLLOWED = 16,
    MOST_THREADS_FOLLOWED = 31, /* of a rank, beside its first */
    THREADS_FOLLOWED_IN_ALL = 256,
    MOST_DEVIATIONS = 4096,
    MOST_DECISIONS = 1 << 16, /* later ones are taken as usual, and not searched */
    MOST_RECORDED_TICKS = 1 << 20,
    TOKEN_BYTES = 16 * (MOST_DEVIATIONS + 2),
};

/* The outcome of a poll that finds nothing. Others are a rank, or a request's number. */
#define OPTION_NOTHING UINT32_MAX

struct deviation {
    uint32_t decision, option;
};

struct choices {
    bool stops_at_hang; /* or else buffering ends a hang wherever it can */
    uint32_t count;
    struct deviation deviations[MOST_DEVIATIONS];
};

/* A decision of an earlier execution, to be taken again with as little buffering as it needs. */
struct recorded_decision {
    uint64_t key;
    uint32_t option;
    uint32_t needs; /* index in `recorded_ticks` of how far each rank must get first */
};

/* What an execution could not follow. */
enum unchecked_part {
    UNCHECKED_THREADS = 1 << 0, /* for which the clocks have no room */
    UNCHECKED_DECISIONS = 1 << 1,
    UNCHECKED_ACCESSES = 1 << 2,
    UNCHECKED_MEMORY = 1 << 3,
    UNCHECKED_OUTPUT = 1 << 4,
    UNCHECKED_FORTRAN = 1 << 5,
    UNCHECKED_LIBRARIES =
        1 << 6,                 /* memory was watched, which code that we do not follow may touch */
    UNCHECKED_MEMBERS = 1 << 7, /* of a very large structure */
    UNCHECKED_FREED_MEMORY = 1 << 8,
    UNCHECKED_CANCELLING = 1 << 9,
    UNCHECKED_FILE_ORDER = 1 << 10,
    UNCHECKED_UNSET = 1 << 11,
    UNCHECKED_LOCK_PROMISES = 1 << 12,
    UNCHECKED_WINDOWS = 1 << 13,
    UNCHECKED_THREAD_MEMORY = 1 << 14,
};

/* All that an execution is told. It only reads this. */
struct replay {
    struct choices choices;
    bool skews_clock; /* which shows what in the output is a timing */
    struct fill fill;
    uint32_t recorded_count, recorded_tick_count;
    struct recorded_decision recorded[MOST_DECISIONS]; /* by key */
    uint32_t recorded_ticks[MOST_RECORDED_TICKS];
    struct frame_variables variables; /* for the fill; the launcher adds them */
};

/* What it reports, beside its journal. */
struct replay_result {
    bool has_hung; /* in a way that buffering can end */
    bool buffered_for_deviation;
    uint64_t hang_ns;
    uint32_t deviations_taken, unchecked_parts;
    uint64_t digest;        /* of who sent how much to whom */
    uint64_t thread_digest; /* of the order in which threads took locks and shared work */
};

/* A vector clock has a tick for each *actor*: first the ranks' main threads, numbered as the ranks
 * are, and then `thread_room` more threads for each rank of the first world. */
static inline int ranks_followed(int first_size)
{
    return first_size + SPAWNED_RANKS_FOLLOWED;
}

static inline int clock_width(int first_size, int thread_room)
{
    return ranks_followed(first_size) + first_size * thread_room;
}

void token_write(const struct choices *choices, struct fill fill, char token[TOKEN_BYTES]);
bool token_read(const char *token, struct choices *choices, struct fill *fill);

/* Copies only what is in use, which is seldom more than a few words. */
void replay_copy(struct replay *to, const struct replay *from);
