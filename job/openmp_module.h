/* The simulator's OpenMP runtime. The launcher puts it first in LD_PRELOAD, and it takes itself
 * out. */
#pragma once

#define OPENMP_MODULE "openmp.so"

/* It has these names only to stop a library that the program loads. See libmpi_sim/openmp/absent.c.
 */
#define ABSENT_FROM_OPENMP_MODULE                                              \
    "GOMP_loop_start GOMP_loop_ull_start GOMP_loop_*ordered_start *doacross* " \
    "GOMP_parallel*_start "                                                    \
    "*reduction* GOMP_sections2_start GOMP_scope_start"
