/* A trace shows what a buffer held before MPI wrote to it, even if the program never set it. What
 * the loader and the library leave on the stack depends on real time and on the kind of rank, so it
 * is wiped: before main, and after the calls that a trace can have samples of. */
#include "base/inlining.h"
#include "job/sample_record.h"
#include "libmpi_sim/sim/libc/interposing.h"

enum { WIPED_BYTES = 32 << 10, WIPES_OF_JOB = 1 << 16 };

typedef int main_function(int argc, char **argv, char **environment);
static main_function *program_main;

OUT_OF_LINE void sim_wipe_stack(void)
{
    char below[WIPED_BYTES];
    explicit_bzero(below, sizeof below);
}

bool stack_is_to_be_wiped(void)
{
    return sim.settings->traced && sim.rank < MOST_SAMPLED_RANKS && sim_thread()->is_main &&
           this_rank()->wipes++ < WIPES_OF_JOB / MIN(sim.settings->size, MOST_SAMPLED_RANKS);
}

static int wipe_and_run_main(int argc, char **argv, char **environment)
{
    sim_wipe_stack();
    /* No jump, or main's variables would lie where this function has saved its registers. */
    volatile int status = program_main(argc, argv, environment);
    return status;
}

/* NOLINTBEGIN: the C library chose the name */
int __libc_start_main(main_function *main, int argc, char **argv, void *initialize, void *finish,
                      void *finish_loader, void *stack_end);

static __typeof__(__libc_start_main) *real_start_main;

/* Before the ranks are forked, or each would pay for the search. */
__attribute__((constructor(101))) static void find_real_start(void)
{
    real_start_main = ORIGINAL(__libc_start_main);
}

INTERPOSED int __libc_start_main(main_function *main, int argc, char **argv, void *initialize,
                                 void *finish, void *finish_loader, void *stack_end)
{
    program_main = main;
    return real_start_main(is_simulated() && stack_is_to_be_wiped() ? wipe_and_run_main : main,
                           argc, argv, initialize, finish, finish_loader, stack_end);
}
/* NOLINTEND */
