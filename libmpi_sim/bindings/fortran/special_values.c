/* The values that mean something special in our own mpif.h and modules. */
#include "libmpi_sim/bindings/fortran/fortran.h"

#include <stdalign.h>

_Static_assert(sizeof(MPI_Aint) == 8 && sizeof(MPI_Status) == 8 * sizeof(MPI_Fint),
               "generate_fortran.py gives these sizes to Fortran");

/* The common blocks of mpif.h, aligned as strictly as gfortran may ask. */
alignas(64) MPI_Fint mpisim_bottom_, mpisim_in_place_, mpisim_buffer_automatic_,
    mpisim_errcodes_ignore_, mpisim_unweighted_, mpisim_weights_empty_,
    mpisim_status_ignore_[MPI_F_STATUS_SIZE], mpisim_statuses_ignore_[MPI_F_STATUS_SIZE];
alignas(64) char mpisim_argv_null_, mpisim_argvs_null_;

void *fortran_buffer(void *buffer)
{
    return buffer == &mpisim_bottom_             ? MPI_BOTTOM
           : buffer == &mpisim_in_place_         ? MPI_IN_PLACE
           : buffer == &mpisim_buffer_automatic_ ? MPI_BUFFER_AUTOMATIC
                                                 : buffer;
}

void fortran_give_buffer(void **buffer)
{
    if (*buffer == MPI_BUFFER_AUTOMATIC)
        *buffer = &mpisim_buffer_automatic_;
}

MPI_Status *fortran_status(MPI_Fint *status)
{
    return status == mpisim_status_ignore_ || status == mpisim_statuses_ignore_
               ? MPI_STATUS_IGNORE
               : (MPI_Status *)status;
}

int *fortran_weights(int *weights)
{
    return weights == &mpisim_unweighted_      ? MPI_UNWEIGHTED
           : weights == &mpisim_weights_empty_ ? MPI_WEIGHTS_EMPTY
                                               : weights;
}

int *fortran_errcodes(int *errcodes)
{
    return errcodes == &mpisim_errcodes_ignore_ ? MPI_ERRCODES_IGNORE : errcodes;
}

bool fortran_is_no_arguments(const char *texts)
{
    return texts == &mpisim_argv_null_ || texts == &mpisim_argvs_null_;
}

/* The ABI numbers them from MPI_DATATYPE_NULL on. */
bool fortran_is_predefined_type(MPI_Fint datatype)
{
    return datatype > (intptr_t)MPI_DATATYPE_NULL && datatype < (intptr_t)MPI_DATATYPE_NULL + 0x100;
}

int fortran_standard_keyval(int keyval)
{
    return keyval;
}
