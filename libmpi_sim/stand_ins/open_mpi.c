/* The variables and functions that only Open MPI's programs name. */
#include "libmpi_sim/stand_ins/stand_in.h"

/* A program may hold a copy of each, which the loader wants to be of the size that it knew. */
enum {
    COMM_BYTES = 512,
    DATATYPE_BYTES = 512,
    ERRHANDLER_BYTES = 1024,
    FILE_BYTES = 1536,
    GROUP_BYTES = 256,
    INFO_BYTES = 256,
    MESSAGE_BYTES = 256,
    OP_BYTES = 2048,
    REQUEST_BYTES = 256,
    SESSION_BYTES = 512,
    WINDOW_BYTES = 512,
};

#define DEFINE(ours, kind, variable, number) EXPORTED _Alignas(16) char variable[kind##_BYTES];
EACH_HANDLE(DEFINE)
DEFINE(, DATATYPE, ompi_mpi_2cplex, )
DEFINE(, DATATYPE, ompi_mpi_2dblcplex, )
DEFINE(, ERRHANDLER, ompi_mpi_errors_throw_exceptions, )

void handles_list(void (*add)(void *ours, uintptr_t theirs))
{
#define ADD(ours, kind, variable, number) add(ours, (uintptr_t)(variable));
    EACH_HANDLE(ADD)
}

const char *handle_private_name(uintptr_t handle)
{
    const char *variable = (char *)handle;
    return variable == ompi_mpi_2cplex                    ? "MPI_2COMPLEX"
           : variable == ompi_mpi_2dblcplex               ? "MPI_2DOUBLE_COMPLEX"
           : variable == ompi_mpi_errors_throw_exceptions ? "MPI::ERRORS_THROW_EXCEPTIONS"
                                                          : NULL;
}

/* Fortran's handles are not negative here, and the predefined ones are small. */
enum { FORTRAN_MARK = 1 << CODE_BITS, FORTRAN_PREDEFINED = 74 };

int handle_to_fortran(uintptr_t handle)
{
    if (handle_is_created(handle))
        return (int)(handle - CREATED_MARK + FORTRAN_MARK);
#define NUMBER_OF(ours, kind, variable, number) \
    if (handle == (uintptr_t)(variable))        \
        return number;
    EACH_HANDLE(NUMBER_OF)
    return -1;
}

uintptr_t handle_from_fortran(enum handle_kind kind, int number)
{
#define VARIABLE_OF(ours, kind, variable, number) [HANDLE_##kind][number] = (variable),
    static const char *const variables[HANDLE_KIND_COUNT][FORTRAN_PREDEFINED] = {
        [HANDLE_DATATYPE][26] = ompi_mpi_2cplex, ompi_mpi_2dblcplex, EACH_HANDLE(VARIABLE_OF)};
    return number >= FORTRAN_MARK                       ? CREATED_MARK + (number - FORTRAN_MARK)
           : number >= 0 && number < FORTRAN_PREDEFINED ? (uintptr_t)variables[kind][number]
                                                        : 0;
}

/* Both Open MPI 4.1 and 5 give this in their headers. */
OURS(Get_version);
ENTRY(int, MPI_Get_version, int *version, int *subversion)
{
    NOTE_CALLER();
    int error = our_Get_version(version, subversion);
    if (!error) {
        *version = 3;
        *subversion = 1;
    }
    return error_out(error);
}

ENTRY(int, MPIX_Query_rocm_support, void)
{
    return false;
}

/* NOLINTBEGIN(clang-diagnostic-missing-prototypes): only the program calls them */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define ATTRIBUTE_CALLBACKS(prefix)                                                                \
    EXPORTED int prefix##_NULL_COPY_FN(their_handle owner, int keyval, void *state, void *value,   \
                                       void *copy, int *flag)                                      \
    {                                                                                              \
        (void)owner, (void)keyval, (void)state, (void)value, (void)copy;                           \
        *flag = false;                                                                             \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    EXPORTED int prefix##_DUP_FN(their_handle owner, int keyval, void *state, void *value,         \
                                 void **copy, int *flag)                                           \
    {                                                                                              \
        (void)owner, (void)keyval, (void)state;                                                    \
        *copy = value;                                                                             \
        *flag = true;                                                                              \
        return MPI_SUCCESS;                                                                        \
    }                                                                                              \
    EXPORTED int prefix##_NULL_DELETE_FN(their_handle owner, int keyval, void *value, void *state) \
    {                                                                                              \
        (void)owner, (void)keyval, (void)value, (void)state;                                       \
        return MPI_SUCCESS;                                                                        \
    }

ATTRIBUTE_CALLBACKS(OMPI_C_MPI)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_COMM)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_TYPE)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_WIN)

/* Open MPI 4's mpicxx links every program with libmpi_cxx, which loads on top of this library and
 * names what follows. */
EXPORTED char ompi_errcodes_intern[128], ompi_registered_datareps[128];
EXPORTED int ompi_errcode_intern_lastused;

static void reduce_in_cxx(const struct callback *self, void *in, void *inout, void *count,
                          their_handle *datatype)
{
    ((void (*)(void *, void *, void *, their_handle *, void *))self->function)(
        in, inout, count, datatype, self->state);
}

EXPORTED void ompi_op_set_cxx_callback(their_handle op, procedure *function)
{
    reduction_redirect(op, reduce_in_cxx, function);
}

REFUSED(OMPI_Affinity_str)
REFUSED_AS(ompi_attr_create_keyval, "MPI::Comm::Create_keyval")
REFUSED_AS(ompi_errhandler_create, "MPI::Comm::Create_errhandler")
REFUSED_AS(ompi_errhandler_invoke, "MPI::Errhandler")
/* NOLINTEND(clang-diagnostic-missing-prototypes) */
