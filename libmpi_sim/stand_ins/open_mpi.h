/* Open MPI's types. A handle is an address. */
#pragma once

#include <stdint.h>

#define THEIR_NAME "Open MPI"

typedef uintptr_t their_handle;

/* No variable has such an address. */
#define CREATED_MARK ((uintptr_t)1 << 62)

/* Fortran's array is aligned only as an integer is, so the size is in halves here. */
struct their_status {
    int MPI_SOURCE, MPI_TAG, MPI_ERROR;
    int is_cancelled;
    uint32_t bytes_low, bytes_high;
};

static inline int *their_unweighted(void)
{
    return (int *)THEIR_UNWEIGHTED;
}

static inline int *their_empty_weights(void)
{
    return (int *)THEIR_WEIGHTS_EMPTY;
}

static inline const void *their_all_variables(void)
{
    return (void *)THEIR_T_PVAR_ALL_HANDLES;
}

static inline int their_keyval_in_c(int keyval)
{
    return keyval;
}
