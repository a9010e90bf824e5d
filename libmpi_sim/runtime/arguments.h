/* Argument checks. Each takes the parameter's name, and returns MPI_SUCCESS or an error class. */
#pragma once

#include "libmpi_sim/runtime/call.h"
#include "libmpi_sim/verify.h"

struct datatype;
struct group;
struct info;
struct op;
struct request;

#define RETURN_IF_ERROR(step)     \
    do {                          \
        int step_error = (step);  \
        if (UNLIKELY(step_error)) \
            return step_error;    \
    } while (0)

/* `found` is what the handle was looked up as. */
int check_found(const char *name, const void *handle, enum handle_kind kind, const void *found);
int check_window_object(const char *name, MPI_Win handle, struct object **object);
int check_session_object(const char *name, MPI_Session handle, struct object **object);
/* Also accepts MPI_FILE_NULL, which has an error handler. */
int check_file_object(const char *name, MPI_File handle, struct object **object);
/* Also accepts one that is not committed. */
int check_any_datatype(const char *name, MPI_Datatype handle, struct datatype **type);
int check_type_object(const char *name, MPI_Datatype handle, struct object **object);
int check_op(const char *name, MPI_Op handle, struct op **op);
int check_group(const char *name, MPI_Group handle, struct group **group);
int check_errhandler(const char *name, MPI_Errhandler handle, struct errhandler **errhandler);
int check_info(const char *name, MPI_Info handle, struct info **info);
/* These also accept the null handle, and give NULL for it. */
int check_hints(const char *name, MPI_Info handle, struct info **info);
int check_comm_or_null(const char *name, MPI_Comm handle, struct object **object);
int check_window_or_null(const char *name, MPI_Win handle, struct object **object);
int check_type_or_null(const char *name, MPI_Datatype handle, struct datatype **type);
int check_request(const char *name, MPI_Request handle, struct request **request);
int check_not_predefined(const char *name, const struct object *object, int error_class);

int check_not_negative(const char *name, long value, int error_class);
int check_count(const char *name, MPI_Count count);
int check_length(const char *name, int length);
int check_dimensions(const char *name, int dimensions);
int check_rank_in(const char *name, int rank, int size);
int check_listed_rank(const char *array, int index, int rank, int size);
int check_tag(const char *name, int tag);
int check_tag_or_any(const char *name, int *tag);
int check_given(const char *name, bool is_given);
int check_pointer(const char *name, const void *pointer);
/* Like a buffer, an array is held against the program's memory. */
int check_entries(const char *name, const void *array, MPI_Count length, size_t entry_bytes);
#define check_array(name, array, length) check_entries(name, array, length, sizeof *(array))
