/* MPICH's types. A handle is an integer, apart from a file's. */
#pragma once

#include <stdint.h>

#include "mpi.h"

#define THEIR_NAME "MPICH"

typedef uint32_t their_handle;

/* No predefined handle has both of these bits. */
#define CREATED_MARK ((uintptr_t)3 << 30)

struct their_status {
    uint32_t bytes_low;
    uint32_t is_cancelled : 1, bytes_high : 31;
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
};

/* Its programs read these three from variables, whose values are ours to choose. */
static inline int *their_unweighted(void)
{
    return MPI_UNWEIGHTED;
}

static inline int *their_empty_weights(void)
{
    return MPI_WEIGHTS_EMPTY;
}

static inline void *their_all_variables(void)
{
    return MPI_T_PVAR_ALL_HANDLES;
}

/* Fortran's predefined keys are each one more than C's. */
static inline int their_keyval_in_c(int keyval)
{
    return keyval > THEIR_TAG_UB && keyval % 2 == 0 ? keyval - 1 : keyval;
}
