/* The constructs that this module lacks. The launcher leaves a program that has one to libgomp, but
 * a library that the program loads may have one too, and must not run it in a team of ours. */
#include "libmpi_sim/openmp/openmp.h"

/* ABSENT_FROM_OPENMP_MODULE tells the launcher of these. */
#define ABSENT(name)                   \
    ENTRY_POINT void GOMP_##name(void) \
    {                                  \
        openmp_give_up("GOMP_" #name); \
    }
#define ABSENT_LOOP(name) ABSENT(loop_##name) ABSENT(loop_ull_##name)

ABSENT_LOOP(start)
ABSENT_LOOP(ordered_start)
ABSENT_LOOP(doacross_start)
ABSENT_LOOP(doacross_static_start)
ABSENT_LOOP(doacross_dynamic_start)
ABSENT_LOOP(doacross_guided_start)
ABSENT_LOOP(doacross_runtime_start)
ABSENT(parallel_start)
ABSENT(parallel_loop_static_start)
ABSENT(parallel_loop_dynamic_start)
ABSENT(parallel_loop_guided_start)
ABSENT(parallel_loop_runtime_start)
ABSENT(parallel_sections_start)
ABSENT(parallel_reductions)
ABSENT(sections2_start)
ABSENT(scope_start)
ABSENT(taskgroup_reduction_register)
ABSENT(task_reduction_remap)
