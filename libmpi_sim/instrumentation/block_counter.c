/* Linked into programs that count their work: by instructions that launcher/assembler/ inserted,
 * or else by -fsanitize-coverage=trace-pc,trace-cmp. The references to the simulator are weak, so
 * the program still runs on another MPI. */
#include "libmpi_sim/instrumentation/block_counter.h"

#include <stddef.h>

#pragma weak MPIX_Sim_count_work_with
#pragma weak MPIX_Sim_hash_comparisons_with
#pragma weak MPIX_Sim_shorten_turns_with
#pragma weak MPIX_Sim_give_way
#pragma weak MPIX_Sim_note_work

/* launcher/assembler/ defines the first in all that it writes, and the second for a profile. */
extern __attribute__((weak)) char mpisim_is_rewritten, mpisim_is_sampled;

_Thread_local struct work_counters mpisim_counters = {
    .instructions_left = INSTRUCTIONS_PER_TURN, .instructions_granted = INSTRUCTIONS_PER_TURN};
_Thread_local int mpisim_turn_shift;
uint64_t work_costs_ps[WORK_KINDS];

void __sanitizer_cov_trace_pc(void); /* NOLINT: the compiler chose the name */
void __sanitizer_cov_trace_pc(void)  /* NOLINT */
{
    if (++mpisim_counters.blocks % (BLOCKS_PER_TURN >> THREAD_TURN_SHIFT) == 0 &&
        (mpisim_turn_shift || mpisim_counters.blocks % BLOCKS_PER_TURN == 0) && MPIX_Sim_give_way)
        MPIX_Sim_give_way();
}

static uint64_t count_ps(void)
{
    const struct work_counters *counters = &mpisim_counters;
    uint64_t instructions = instructions_done(counters) + counters->blocks * INSTRUCTIONS_PER_BLOCK;
    return instructions * work_costs_ps[WORK_INSTRUCTION] + counters->library_ps;
}

/* NOLINTBEGIN: the compiler chose the names */
#define COMPARISON(name, type)                                              \
    void __sanitizer_cov_trace_##name(type one, type other);                \
    void __sanitizer_cov_trace_##name(type one, type other)                 \
    {                                                                       \
        union {                                                             \
            uint64_t bits;                                                  \
            type value;                                                     \
        } left = {0}, right = {0};                                          \
        left.value = one;                                                   \
        right.value = other;                                                \
        mpisim_counters.comparisons =                                       \
            (mpisim_counters.comparisons ^ left.bits) * MIXER + right.bits; \
    }
#define MIXER UINT64_C(0x9e3779b97f4a7c15)
#define COMPARISONS(bytes, bits) \
    COMPARISON(cmp##bytes, uint##bits##_t) COMPARISON(const_cmp##bytes, uint##bits##_t)

COMPARISONS(1, 8)
COMPARISONS(2, 16)
COMPARISONS(4, 32)
COMPARISONS(8, 64)
COMPARISON(cmpf, float)
COMPARISON(cmpd, double)
COMPARISON(switch, uintptr_t)
/* NOLINTEND */

static uint64_t hash_comparisons(void)
{
    uint64_t hash = mpisim_counters.comparisons;
    mpisim_counters.comparisons = 1;
    return hash;
}

static void shorten_turns(void)
{
    mpisim_turn_shift = THREAD_TURN_SHIFT;
    if (mpisim_counters.instructions_left > (int64_t)instructions_per_turn())
        grant_instructions(&mpisim_counters, instructions_per_turn());
}

__attribute__((constructor)) static void offer_count(void)
{
    if (MPIX_Sim_count_work_with)
        MPIX_Sim_count_work_with(count_ps, work_costs_ps, &mpisim_is_rewritten != NULL);
    if (MPIX_Sim_note_work && &mpisim_is_sampled)
        grant_instructions(&mpisim_counters,
                           mpisim_counters.sample_period = SHORTEST_SAMPLE_PERIOD);
    if (MPIX_Sim_shorten_turns_with)
        MPIX_Sim_shorten_turns_with(shorten_turns);
    if (MPIX_Sim_hash_comparisons_with)
        MPIX_Sim_hash_comparisons_with(hash_comparisons);
}
