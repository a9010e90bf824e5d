/* Takes the place of the Fortran bindings' special_values.c and lengths.c. The results are in the
 * other library's terms, since they go to the stand-in's entry points. */
#include "libmpi_sim/bindings/fortran/fortran.h"
#include "libmpi_sim/stand_ins/stand_in.h"

/* Common blocks and module variables. A program's own copies take the place of these. */
#define VARIABLE(name, integers) EXPORTED _Alignas(64) MPI_Fint name[integers]
#define CHARACTERS(name, count) EXPORTED _Alignas(64) char name[count]
enum { STATUS = THEIR_F_STATUS_SIZE };

/* Where a special argument is, for mpif.h and for mpi_f08. */
struct places {
    const void *usual, *in_f08;
};

#ifdef IS_OPEN_MPI
VARIABLE(mpi_fortran_bottom_, 1);
VARIABLE(mpi_fortran_in_place_, 1);
VARIABLE(mpi_fortran_status_ignore_, STATUS);
VARIABLE(mpi_fortran_statuses_ignore_, STATUS);
VARIABLE(mpi_fortran_errcodes_ignore_, 1);
VARIABLE(mpi_fortran_unweighted_, 1);
VARIABLE(mpi_fortran_weights_empty_, 1);
CHARACTERS(mpi_fortran_argv_null_, 1);
CHARACTERS(mpi_fortran_argvs_null_, 1);

#define BOTH(variable)     \
    {                      \
        variable, variable \
    }
#define BOTTOM BOTH(mpi_fortran_bottom_)
#define IN_PLACE BOTH(mpi_fortran_in_place_)
#define NO_ERRORS BOTH(mpi_fortran_errcodes_ignore_)
#define UNWEIGHTED BOTH(mpi_fortran_unweighted_)
#define EMPTY_WEIGHTS BOTH(mpi_fortran_weights_empty_)
#define NO_ARGUMENTS BOTH(mpi_fortran_argv_null_)
#define NO_ARGUMENT_LISTS BOTH(mpi_fortran_argvs_null_)

EXPORTED MPI_Fint *MPI_F_STATUS_IGNORE = mpi_fortran_status_ignore_,
                  *MPI_F_STATUSES_IGNORE = mpi_fortran_statuses_ignore_,
                  *MPI_F08_STATUS_IGNORE = mpi_fortran_status_ignore_,
                  *MPI_F08_STATUSES_IGNORE = mpi_fortran_statuses_ignore_;
#else
#define IN_MODULE(name) __mpi_f08_link_constants_MOD_mpi_##name
VARIABLE(mpipriv1_, 2 + STATUS);
VARIABLE(mpipriv2_, STATUS + 1);
VARIABLE(mpifcmb5_, 1);
VARIABLE(mpifcmb9_, 1);
VARIABLE(mpifcmba_, 1);
CHARACTERS(mpiprivc_, 2);
VARIABLE(MPIR_F08_MPI_BOTTOM, 1);
VARIABLE(MPIR_F08_MPI_IN_PLACE, 1);
VARIABLE(MPIR_F08_MPI_STATUS_IGNORE_OBJ, STATUS);
VARIABLE(MPIR_F08_MPI_STATUSES_IGNORE_OBJ, STATUS);
VARIABLE(IN_MODULE(buffer_automatic), 1);
VARIABLE(IN_MODULE(errcodes_ignore), 1);
VARIABLE(IN_MODULE(unweighted), 1);
VARIABLE(IN_MODULE(weights_empty), 1);
CHARACTERS(IN_MODULE(argv_null), 1);
CHARACTERS(IN_MODULE(argvs_null), 1);

#define BOTTOM                         \
    {                                  \
        mpipriv1_, MPIR_F08_MPI_BOTTOM \
    }
#define IN_PLACE                             \
    {                                        \
        mpipriv1_ + 1, MPIR_F08_MPI_IN_PLACE \
    }
#define AUTOMATIC                              \
    {                                          \
        mpifcmba_, IN_MODULE(buffer_automatic) \
    }
#define NO_ERRORS                                      \
    {                                                  \
        mpipriv2_ + STATUS, IN_MODULE(errcodes_ignore) \
    }
#define UNWEIGHTED                       \
    {                                    \
        mpifcmb5_, IN_MODULE(unweighted) \
    }
#define EMPTY_WEIGHTS                       \
    {                                       \
        mpifcmb9_, IN_MODULE(weights_empty) \
    }
#define NO_ARGUMENTS                        \
    {                                       \
        mpiprivc_ + 1, IN_MODULE(argv_null) \
    }
#define NO_ARGUMENT_LISTS                \
    {                                    \
        mpiprivc_, IN_MODULE(argvs_null) \
    }

EXPORTED MPI_Fint *MPI_F_STATUS_IGNORE = mpipriv1_ + 2, *MPI_F_STATUSES_IGNORE = mpipriv2_,
                  *MPI_F08_STATUS_IGNORE = MPIR_F08_MPI_STATUS_IGNORE_OBJ,
                  *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
#endif

static bool is_at(const void *argument, struct places places)
{
    return argument == places.usual || argument == places.in_f08;
}

#define IS(argument, ...) is_at(argument, (struct places)__VA_ARGS__)

void *fortran_buffer(void *buffer)
{
#ifdef AUTOMATIC
    if (IS(buffer, AUTOMATIC))
        return (void *)THEIR_BUFFER_AUTOMATIC;
#endif
    return IS(buffer, BOTTOM) ? MPI_BOTTOM : IS(buffer, IN_PLACE) ? (void *)THEIR_IN_PLACE : buffer;
}

void fortran_give_buffer(void **buffer)
{
#ifdef AUTOMATIC
    if (*buffer == (void *)THEIR_BUFFER_AUTOMATIC)
        *buffer = IN_MODULE(buffer_automatic);
#endif
    (void)buffer;
}

MPI_Status *fortran_status(MPI_Fint *status)
{
    bool is_ignored = IS(status, {MPI_F_STATUS_IGNORE, MPI_F08_STATUS_IGNORE}) ||
                      IS(status, {MPI_F_STATUSES_IGNORE, MPI_F08_STATUSES_IGNORE});
    return is_ignored ? (MPI_Status *)THEIR_STATUS_IGNORE : (MPI_Status *)status;
}

int *fortran_weights(int *weights)
{
    return IS(weights, UNWEIGHTED)      ? their_unweighted()
           : IS(weights, EMPTY_WEIGHTS) ? their_empty_weights()
                                        : weights;
}

int *fortran_errcodes(int *errcodes)
{
    return IS(errcodes, NO_ERRORS) ? MPI_ERRCODES_IGNORE : errcodes;
}

bool fortran_is_no_arguments(const char *texts)
{
    return IS(texts, NO_ARGUMENTS) || IS(texts, NO_ARGUMENT_LISTS);
}

bool fortran_is_predefined_type(MPI_Fint datatype)
{
    uintptr_t handle = handle_from_fortran(HANDLE_DATATYPE, datatype);
    return !handle_is_created(handle) && object_look_up(handle_in(handle), HANDLE_DATATYPE);
}

int fortran_standard_keyval(int keyval)
{
    return key_in(keyval);
}

int fortran_peer_count(MPI_Fint comm)
{
    return peer_count(handle_from_fortran(HANDLE_COMM, comm));
}

int fortran_neighbor_count(MPI_Fint comm, bool is_outgoing)
{
    return neighbor_count(handle_from_fortran(HANDLE_COMM, comm), is_outgoing);
}

bool fortran_is_root(MPI_Fint comm, int root)
{
    return is_root(handle_from_fortran(HANDLE_COMM, comm), root);
}
