/* Linked into programs built with -fsanitize-coverage=trace-pc. The references to the simulator
 * are weak, so the program still runs on another MPI. */
#include "libmpi_sim/companion/block_counter.h"

#pragma weak MPIX_Sim_count_blocks_with
#pragma weak MPIX_Sim_give_way

enum { BLOCKS_PER_TURN = 1 << 22 };

static _Thread_local uint64_t blocks;

void __sanitizer_cov_trace_pc(void); /* NOLINT: the compiler chose the name */
void __sanitizer_cov_trace_pc(void)  /* NOLINT */
{
    if (++blocks % BLOCKS_PER_TURN == 0 && MPIX_Sim_give_way)
        MPIX_Sim_give_way();
}

static uint64_t count_blocks(void)
{
    return blocks;
}

__attribute__((constructor)) static void offer_count(void)
{
    if (MPIX_Sim_count_blocks_with)
        MPIX_Sim_count_blocks_with(count_blocks);
}
