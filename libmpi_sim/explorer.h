/* The explorer: one execution of a dynamic partial-order reduction (DPOR) of the program's runs.
 *
 * In a controlled run nothing is buffered and every collective call synchronises, until the replay
 * says otherwise. Ranks run until none can go on, and then one decision is taken: whose message a
 * wildcard takes, which request a call returns, or who is next at a lock. Vector clocks follow only
 * the order that MPI guarantees, so whatever comes later without depending on a decision is one
 * more alternative for it. The checker's search starts another execution for each alternative.
 *
 * Classic DPOR backtracks over which thread runs next. Here the order of the ranks is never a
 * choice: only MPI's own choices are, and the order of a rank's threads where it can change a
 * match. A decision waits until the option that the replay names has become possible. docs/check.md
 * has the method, and a worked case. */
#pragma once

#include "job/collective_table.h"
#include "job/replay.h"
#include "model/choice.h"

struct transfer;

enum { MOST_OPTIONS = MOST_CONTROLLED_RANKS };

/* Something has changed: make the offer again. */
#define OPTION_RETRY (OPTION_NOTHING - 1)

/* The ways in which a call could return now. */
struct offer {
    enum choice choice;
    struct call_site caller;
    bool is_probe;
    struct envelope wanted; /* by a probe */
    bool may_find_nothing;
    int certain, count; /* the options after the certain ones need buffering */
    uint32_t options[MOST_OPTIONS];
};

struct explorer {
    int width;
    /* Of the thread that runs. One for which the clocks have no room counts as thread 0. */
    int actor, thread;
    uint32_t *clock; /* what it knows of each actor's progress */
    int first_thread_actor, thread_room;
    bool has_unfollowed_threads;
    uint32_t *(*clock_of_thread)(int thread);
    /* Waits until nothing else can happen, and returns an option. */
    uint32_t (*offer)(const struct offer *offer);
    /* What the option that was returned last had needed. */
    void (*resolve)(const uint32_t *vector_clock, struct call_site partner);
    /* A request has ended that had been in the offers since this rank's tick `since`. */
    void (*note_late_option)(uint32_t option, uint32_t since, const uint32_t *vector_clock);
    /* Fills in the processes whose messages a probe could see. */
    void (*list_senders)(struct offer *offer);
    /* For a poll that could find its request complete: whether it does. */
    bool (*poll_succeeds)(struct call_site caller);
    /* Waits for this rank's place in the order of a resource's users. */
    void (*await_access)(uint64_t resource, bool is_exclusive, struct call_site caller);
    /* Starts a transfer that is done when all members have started one with this key. */
    void (*join_barrier)(struct transfer *transfer, uint64_t key, int members);
    /* As collective_table_enter, but nothing is forgotten before so many ranks have entered it. */
    bool (*enter_collective)(const struct collective_entry *entry, int members,
                             struct collective_entry *earlier);
    /* These two are for an unfinished transfer that MPI is free to end early. */
    void (*await)(struct transfer *transfer);
    void (*release)(struct transfer *transfer);
    /* The program now knows which message this receive took. */
    void (*observe)(const struct transfer *receive);
    /* A clock that all ranks can reach. It starts at zero. */
    uint32_t *(*shared_clock)(uint64_t key);
};

static inline int explorer_actor(const struct explorer *explorer, int rank, int thread)
{
    return thread ? explorer->first_thread_actor + thread - 1 : rank;
}

static inline void clock_join(uint32_t *into, const uint32_t *other, int width)
{
    for (int rank = 0; rank < width; rank++)
        into[rank] = into[rank] > other[rank] ? into[rank] : other[rank];
}
