/* What the generated Fortran bindings stand on. All of it becomes part of the user's program, and
 * calls only names of the standard ABI, so that the program runs on any library that has it. */
#pragma once

#include <mpi.h>
#include <stdbool.h>

#include "libmpi_sim/instrumentation/caller_hook.h"

#pragma weak MPIX_Sim_called_from
#pragma weak MPIX_Sim_give_up

enum { LONGEST_STRING = MPI_MAX_LIBRARY_VERSION_STRING };

static inline void fortran_called_from(void *return_address)
{
    if (MPIX_Sim_called_from)
        MPIX_Sim_called_from(return_address);
}

/* conversions.c */

/* Memory for the converted arguments of one call. */
struct scratch {
    void *near[64];
    size_t used;
    void **far; /* a list of allocations, each of which starts with the next */
};

void fortran_scratch_begin(struct scratch *scratch);
void *fortran_scratch_take(struct scratch *scratch, int count, size_t size);
void fortran_scratch_end(struct scratch *scratch);
__attribute__((format(printf, 1, 2))) _Noreturn void fortran_give_up(const char *format, ...);
void *fortran_allocate(size_t bytes);

char *fortran_string(struct scratch *scratch, const char *text, size_t length, bool keeps_indent);
void fortran_give_string(char *target, size_t length, const char *text);
char **fortran_strings(struct scratch *scratch, const char *texts, size_t length, int count);
/* Up to the first blank one, taking every `stride`th. A stride of 0 gives none. */
char **fortran_arguments(struct scratch *scratch, const char *texts, size_t length, int stride);
char ***fortran_argument_lists(struct scratch *scratch, const char *texts, size_t length,
                               int count);

/* special_values.c. A stand-in for another MPI has its own form of this file and of lengths.c. */

/* Fortran's special arguments are variables, known by their addresses. */
void *fortran_buffer(void *buffer);
void fortran_give_buffer(void **buffer);
MPI_Status *fortran_status(MPI_Fint *status);
int *fortran_weights(int *weights);
int *fortran_errcodes(int *errcodes);
bool fortran_is_no_arguments(const char *texts);

bool fortran_is_predefined_type(MPI_Fint datatype);
/* A predefined key's number in the standard ABI. */
int fortran_standard_keyval(int keyval);

/* attributes.c */
void *fortran_attribute_to_c(MPI_Aint value);
MPI_Aint fortran_attribute_from_c(int keyval, void *value);

/* lengths.c: of arrays whose length is no argument. A bad communicator gives 0 or false. */
int fortran_peer_count(MPI_Fint comm);
int fortran_neighbor_count(MPI_Fint comm, bool is_outgoing);
bool fortran_is_root(MPI_Fint comm, int root);

/* A Fortran subroutine, whatever its arguments. */
typedef void procedure(void);

/* callbacks.c: C functions that find the Fortran subroutine in their extra state. */
struct callbacks {
    procedure *procedures[3]; /* in the order of the call's arguments */
    MPI_Aint state;
    bool is_narrow; /* attributes and state are default integers */
    struct callbacks *older;
};

struct callbacks *fortran_callbacks_for_good(struct callbacks callbacks);
struct callbacks *fortran_callbacks_for_request(struct callbacks callbacks);
bool fortran_converts(procedure *conversion);

MPI_Comm_copy_attr_function fortran_adapt_comm_copy_attr;
MPI_Type_copy_attr_function fortran_adapt_type_copy_attr;
MPI_Win_copy_attr_function fortran_adapt_win_copy_attr;
MPI_Comm_delete_attr_function fortran_adapt_comm_delete_attr;
MPI_Type_delete_attr_function fortran_adapt_type_delete_attr;
MPI_Win_delete_attr_function fortran_adapt_win_delete_attr;
MPI_Grequest_query_function fortran_adapt_grequest_query;
MPI_Grequest_free_function fortran_adapt_grequest_free;
MPI_Grequest_cancel_function fortran_adapt_grequest_cancel;
MPI_Datarep_conversion_function fortran_adapt_datarep_read_fn, fortran_adapt_datarep_write_fn;
MPI_Datarep_conversion_function_c fortran_adapt_datarep_read_fn_c, fortran_adapt_datarep_write_fn_c;
MPI_Datarep_extent_function fortran_adapt_datarep_extent;

/* adapters.c: for callbacks that have no extra state. */
MPI_User_function *fortran_adapter_for_user(procedure *subroutine);
MPI_User_function_c *fortran_adapter_for_user_c(procedure *subroutine);
MPI_Comm_errhandler_function *fortran_adapter_for_comm_errhandler(procedure *subroutine);
MPI_File_errhandler_function *fortran_adapter_for_file_errhandler(procedure *subroutine);
MPI_Session_errhandler_function *fortran_adapter_for_session_errhandler(procedure *subroutine);
MPI_Win_errhandler_function *fortran_adapter_for_win_errhandler(procedure *subroutine);
