/* The variables and functions that only MPICH's programs name. */
#include "libmpi_sim/stand_ins/stand_in.h"

EXPORTED int *const unweighted __asm__("MPI_UNWEIGHTED") = MPI_UNWEIGHTED;
EXPORTED int *const empty_weights __asm__("MPI_WEIGHTS_EMPTY") = MPI_WEIGHTS_EMPTY;
EXPORTED void *const all_variables __asm__("MPI_T_PVAR_ALL_HANDLES") = MPI_T_PVAR_ALL_HANDLES;

void handles_list(void (*add)(void *ours, uintptr_t theirs))
{
#define ADD(ours, kind, number) add(ours, number);
    EACH_HANDLE(ADD)
    add(MPI_REAL2, 0x4c000246); /* MPIX_C_FLOAT16, which mpi4py takes for NumPy's float16 */
}

const char *handle_private_name(uintptr_t handle)
{
    return handle == 0x54000002 ? "MPI::ERRORS_THROW_EXCEPTIONS" : NULL;
}

int handle_to_fortran(uintptr_t handle)
{
    return (int)handle;
}

uintptr_t handle_from_fortran(enum handle_kind kind, int number)
{
    (void)kind;
    return (uint32_t)number;
}

/* The headers of MPICH's releases differ in it, so this is simply ours. */
OURS(Get_version);
ENTRY(int, MPI_Get_version, int *version, int *subversion)
{
    NOTE_CALLER();
    return error_out(our_Get_version(version, subversion));
}

ENTRY(int, MPIX_GPU_query_support, int kind, int *is_supported)
{
    (void)kind;
    *is_supported = false;
    return MPI_SUCCESS;
}

ENTRY(int, MPIX_Query_hip_support, void)
{
    return false;
}

ALIAS(MPIX_Query_ze_support, MPIX_Query_hip_support);

/* NOLINTBEGIN(clang-diagnostic-missing-prototypes): only the program calls them */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
EXPORTED int MPIR_Dup_fn(their_handle owner, int keyval, void *state, void *value, void **copy,
                         int *flag)
{
    (void)owner, (void)keyval, (void)state;
    *copy = value;
    *flag = true;
    return MPI_SUCCESS;
}

/* MPICH's mpicxx links programs with a library for C++, which loads on top of this one and names
 * what follows. Its reductions changed in MPICH 5. */
static void reduce_in_old_cxx(const struct callback *self, void *in, void *inout, void *count,
                              their_handle *datatype)
{
    ((void (*)(void *, void *, int, their_handle, procedure *))self->state)(
        in, inout, *(int *)count, *datatype, self->function);
}

EXPORTED void MPII_Op_set_cxx(their_handle op, procedure *caller)
{
    reduction_redirect(op, reduce_in_old_cxx, caller);
}

static void reduce_with_state(const struct callback *self, void *in, void *inout, void *count,
                              their_handle *datatype)
{
    ((void (*)(void *, void *, MPI_Count, their_handle, void *))self->function)(
        in, inout, *(MPI_Count *)count, *datatype, self->state);
}

OURS(Op_create_c);
ENTRY(int, MPIX_Op_create_x, procedure *function, procedure *destructor, int commute, void *state,
      their_handle *op)
{
    NOTE_CALLER();
    if (destructor)
        extension_refuse("MPIX_Op_create_x");
    MPI_Op ours = MPI_OP_NULL;
    procedure *adapter = reduction_adapter((struct callback){function, reduce_with_state, state});
    int error = our_Op_create_c((MPI_User_function_c *)adapter, commute, &ours);
    *op = handle_out(ours);
    return error_out(error);
}

REFUSED_AS(MPII_Keyval_set_proxy, "MPI::Comm::Create_keyval")
REFUSED_AS(MPII_Errhandler_set_cxx, "MPI::Comm::Create_errhandler")
REFUSED(MPIX_Comm_create_errhandler_x)
REFUSED(MPIX_File_create_errhandler_x)
REFUSED(MPIX_Win_create_errhandler_x)
REFUSED(MPIX_Grequest_start)
REFUSED(MPIX_Grequest_class_create)
REFUSED(MPIX_Grequest_class_allocate)
/* NOLINTEND(clang-diagnostic-missing-prototypes) */
