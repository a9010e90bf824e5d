/* What is a simulated rank's own. It hangs from the host's `device_state`; what is a thread's own
 * is in libmpi_sim/state.h. */
#pragma once

#include "libmpi_sim/instrumentation/block_counter.h"
#include "libmpi_sim/sim/shared_state.h"
#include "libmpi_sim/state.h"

/* What sending and receiving use. */
struct simulator {
    const struct device_host *host;
    struct job *job;
    struct job_rank *slot;
    const struct job_settings *settings;
    const struct platform *platform;

    struct shared_state *shared;
    struct mailbox *mailbox;
    int rank;
    uint64_t clock_ns;
    uint64_t ids_issued, last_start_ns; /* of its sends and receives */
    int posts_ahead; /* sends and receives since it last let virtual time catch up */
    bool concurrent_threads;
    bool has_windows;
    bool is_controlled;
    /* The current run of polls with no communication in between. */
    uint64_t polls, polling_since_ns, next_look_ns;
    uint64_t unbilled_polling;
    uint64_t pauses;
    bool read_clock_while_polling, paused_since_poll;
    bool is_watching_loop, has_looked_outside; /* at the clock or a file, since it began to watch */
    uint64_t polls_ever;
};

enum { REMEMBERED_NAMES = 1024 };

struct span {
    uintptr_t start, end;
};

struct sim_rank {
    struct simulator simulator;
    struct threads *threads; /* NULL until it starts a thread, or waits for one */
    struct device device;
    struct explorer explorer;
    atomic_flag is_requesting_turn;
    _Atomic uint64_t random_draws;
    int64_t wipes; /* see libc/stack.c */

    /* See clock.c. */
    struct clock_state {
        uint64_t slept_ns, reads_in_a_row, ids_at_last_read;
        _Atomic uint64_t skewed_reads;
        uint64_t lookups_in_a_row, ids_at_last_lookup, *names;
    } clock;

    /* See computing.c. */
    struct computing {
        work_count_function *count_ps;
        turn_shortening_function *shorten_turns;
        bool has_counter, is_rewritten, is_sampled, has_called_mpi, is_measured;
    } computing;

    comparisons_function *hash_comparisons; /* see loops.c */
};

/* NULL before the library's constructor, and in a real run. */
static inline struct sim_rank *this_rank(void)
{
    return this_host()->device_state;
}

static inline struct sim_thread *sim_thread(void)
{
    return &this_thread()->sim;
}

/* Reads as a variable, as errno does. */
#define sim (this_rank()->simulator)

/* Also false in a process that a rank has forked. */
static inline bool is_simulated(void)
{
    return this_rank() && sim.host;
}
