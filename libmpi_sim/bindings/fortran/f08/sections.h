/* The buffers of mpi_f08, which come with descriptors and may be array sections with gaps. A count
 * and a datatype then apply as if the section's elements lay side by side. */
#pragma once

#include <ISO_Fortran_binding.h>

#include "libmpi_sim/bindings/fortran/fortran.h"

/* MPICH's mpi_f08 passes another kind of descriptor, for which its stand-in has another header. */
#ifndef DIMENSION_OF
#define DIMENSION_OF(buffer, index) ((buffer)->dim[index])
#endif

/* What the C function is given for one buffer. */
struct section {
    void *address;
    MPI_Count count;
    MPI_Datatype type;
    bool owns_type;
    bool is_refused;   /* it needs a copy, but nothing would tell when MPI has done with one */
    struct copy *copy; /* or NULL */
};

/* sections.c. The first two take a buffer with gaps in place if a datatype can describe it. */
enum section_use { SECTION_IS_READ, SECTION_IS_WRITTEN, SECTION_IS_KEPT /* with no request */ };

void fortran_section_of_items(struct section *section, const CFI_cdesc_t *buffer,
                              enum section_use use, MPI_Count count, MPI_Fint datatype);
/* The count is that of all partitions together. */
void fortran_section_of_partitions(struct section *section, const CFI_cdesc_t *buffer,
                                   MPI_Count count, MPI_Fint datatype);
void fortran_section_of_any(struct section *section, const CFI_cdesc_t *buffer,
                            enum section_use use);
_Noreturn void fortran_refuse_section(const char *function, const char *name, void *return_address);
/* A copy lasts as long as the request, if there is one. */
void fortran_section_end(struct section *section, MPI_Request request, bool is_persistent);

/* The elements of a buffer, in as few dimensions as will do. */
struct layout {
    char *first;
    size_t element_bytes, elements;
    int rank;
    CFI_dim_t dimensions[CFI_MAX_RANK];
};

/* copies.c: a section's elements side by side, where a datatype will not do. */
struct copy *fortran_copy_make(const struct layout *layout, bool is_written);
void *fortran_copy_data(struct copy *copy);
void fortran_copy_finish(struct copy *copy);
void fortran_copy_leave_to(struct copy *copy, MPI_Fint request, bool is_persistent);

void fortran_request_starts(MPI_Fint request);
void fortran_request_is_done(MPI_Fint request);
void fortran_request_is_freed(MPI_Fint request);
