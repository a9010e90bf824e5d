/* MPICH's mpi_f08 passes buffers by gfortran's own descriptors, as they have been since version 8.
 * This gives them the names of the standard's, with which our bindings are written. */
#pragma once

#include <stddef.h>

enum { CFI_MAX_RANK = 15 };

typedef ptrdiff_t CFI_index_t;

typedef struct {
    CFI_index_t extent, sm;
} CFI_dim_t;

typedef struct {
    void *base_addr;
    size_t offset, elem_len;
    int version;
    signed char rank, type;
    short attribute;
    CFI_index_t span; /* the bytes in a stride of 1 */
    struct {
        CFI_index_t stride, lower_bound, upper_bound;
    } bounds[];
} CFI_cdesc_t;

static inline CFI_dim_t dimension_in(const CFI_cdesc_t *array, int index)
{
    CFI_index_t unit = array->span ? array->span : (CFI_index_t)array->elem_len;
    return (CFI_dim_t){array->bounds[index].upper_bound - array->bounds[index].lower_bound + 1,
                       array->bounds[index].stride * unit};
}

#define DIMENSION_OF dimension_in
