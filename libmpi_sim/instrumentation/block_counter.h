/* How an instrumented program lends the simulator its count of the work that it has done. */
#pragma once

#include <stdbool.h>

#include "model/work.h"

/* Each is a few milliseconds of virtual time. */
enum { BLOCKS_PER_TURN = 1 << 22, INSTRUCTIONS_PER_TURN = 1 << 25 };

/* A thread that has siblings gives way 2 to this power times as often. */
enum { THREAD_TURN_SHIFT = 7 };

/* A program and its shared libraries have the same counters. */
extern _Thread_local struct work_counters mpisim_counters;
extern _Thread_local int mpisim_turn_shift;
extern __attribute__((visibility("hidden"))) uint64_t work_costs_ps[WORK_KINDS];

/* Returns what the calling thread has computed, in picoseconds on a core of the usual speed. */
typedef uint64_t work_count_function(void);

/* Returns a hash of what the thread has compared since the last call. */
typedef uint64_t comparisons_function(void);

/* For the calling thread. */
typedef void turn_shortening_function(void);

/* Fills in the costs. */
void MPIX_Sim_count_work_with(work_count_function *count, uint64_t costs_ps[WORK_KINDS],
                              bool is_rewritten);
void MPIX_Sim_hash_comparisons_with(comparisons_function *hash);
void MPIX_Sim_shorten_turns_with(turn_shortening_function *shorten);
void MPIX_Sim_give_way(void);

/* A short run is sampled at this many instructions apart, and a longer one ever more thinly. */
enum { SHORTEST_SAMPLE_PERIOD = 500 };
/* Notes that so much has been computed at an address. Returns in how many samples the computing so
 * far should be covered from now on. */
uint64_t MPIX_Sim_note_work(uintptr_t return_address, uint64_t ps);

static inline uint64_t instructions_done(const struct work_counters *counters)
{
    return counters->instructions_granted - (uint64_t)counters->instructions_left;
}

static inline uint64_t instructions_per_turn(void)
{
    return INSTRUCTIONS_PER_TURN >> mpisim_turn_shift;
}

static inline void grant_instructions(struct work_counters *counters, uint64_t count)
{
    counters->instructions_granted = instructions_done(counters) + count;
    counters->instructions_left = (int64_t)count;
}
