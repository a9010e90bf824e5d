#include "libmpi_sim/runtime/arguments.h"
#include "libmpi_sim/runtime/notation.h"
#include "model/cause.h"

static const struct {
    const void *null;
    const char *null_name, *type_name;
    int error_class;
} kinds[] = {
    [HANDLE_COMM] = {MPI_COMM_NULL, "MPI_COMM_NULL", "MPI_Comm", MPI_ERR_COMM},
    [HANDLE_DATATYPE] = {MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL", "MPI_Datatype", MPI_ERR_TYPE},
    [HANDLE_ERRHANDLER] = {MPI_ERRHANDLER_NULL, "MPI_ERRHANDLER_NULL", "MPI_Errhandler",
                           MPI_ERR_ARG},
    [HANDLE_GROUP] = {MPI_GROUP_NULL, "MPI_GROUP_NULL", "MPI_Group", MPI_ERR_GROUP},
    [HANDLE_INFO] = {MPI_INFO_NULL, "MPI_INFO_NULL", "MPI_Info", MPI_ERR_INFO},
    [HANDLE_FILE] = {MPI_FILE_NULL, "MPI_FILE_NULL", "MPI_File", MPI_ERR_FILE},
    [HANDLE_WINDOW] = {MPI_WIN_NULL, "MPI_WIN_NULL", "MPI_Win", MPI_ERR_WIN},
    [HANDLE_SESSION] = {MPI_SESSION_NULL, "MPI_SESSION_NULL", "MPI_Session", MPI_ERR_SESSION},
    [HANDLE_OP] = {MPI_OP_NULL, "MPI_OP_NULL", "MPI_Op", MPI_ERR_OP},
    [HANDLE_REQUEST] = {MPI_REQUEST_NULL, "MPI_REQUEST_NULL", "MPI_Request", MPI_ERR_REQUEST},
};

static RARELY void describe_bad_handle(const char *name, const void *handle, enum handle_kind kind)
{
    if (kind == HANDLE_COMM && (handle == MPI_COMM_WORLD || handle == MPI_COMM_SELF)) {
        fail_describe("%s is %s, which exists only between MPI_Init and MPI_Finalize", name,
                      handle == MPI_COMM_WORLD ? "MPI_COMM_WORLD" : "MPI_COMM_SELF");
        fail_suggest("in a session, make a communicator with MPI_Group_from_session_pset and "
                     "MPI_Comm_create_from_group.");
        return;
    }
    if (handle != kinds[kind].null) {
        fail_describe("%s is not a valid %s: it was never set, or has been freed", name,
                      kinds[kind].type_name);
        failure()->why = phrase("a handle is valid only from the call that creates its object to "
                                "the call that frees it.");
        return;
    }
    fail_describe("%s is %s", name, kinds[kind].null_name);
    null_handle_explain(kind, kinds[kind].null_name);
}

int check_found(const char *name, const void *handle, enum handle_kind kind, const void *found)
{
    if (found) {
        verify_handle_used(found);
        return MPI_SUCCESS;
    }
    describe_bad_handle(name, handle, kind);
    return kinds[kind].error_class ? kinds[kind].error_class : MPI_ERR_ARG;
}

#define DEFINE_CHECK(function, handle_type, tag, kind)                     \
    int function(const char *name, handle_type handle, struct tag **found) \
    {                                                                      \
        *found = object_find(handle, kind);                                \
        return check_found(name, handle, kind, *found);                    \
    }

DEFINE_CHECK(check_any_datatype, MPI_Datatype, datatype, HANDLE_DATATYPE)
DEFINE_CHECK(check_op, MPI_Op, op, HANDLE_OP)
DEFINE_CHECK(check_group, MPI_Group, group, HANDLE_GROUP)
DEFINE_CHECK(check_errhandler, MPI_Errhandler, errhandler, HANDLE_ERRHANDLER)
DEFINE_CHECK(check_info, MPI_Info, info, HANDLE_INFO)
DEFINE_CHECK(check_request, MPI_Request, request, HANDLE_REQUEST)

int check_type_object(const char *name, MPI_Datatype handle, struct object **object)
{
    *object = object_find(handle, HANDLE_DATATYPE);
    *object = *object ? object_own_part(*object) : NULL;
    return check_found(name, handle, HANDLE_DATATYPE, *object);
}

int check_window_object(const char *name, MPI_Win handle, struct object **object)
{
    current_call->error_target = *object = object_find(handle, HANDLE_WINDOW);
    return check_found(name, handle, HANDLE_WINDOW, *object);
}

int check_session_object(const char *name, MPI_Session handle, struct object **object)
{
    current_call->error_target = *object = object_find(handle, HANDLE_SESSION);
    return check_found(name, handle, HANDLE_SESSION, *object);
}

int check_file_object(const char *name, MPI_File handle, struct object **object)
{
    *object = object_find(handle, HANDLE_FILE);
    current_call->error_target = *object ? *object : object_find(MPI_FILE_NULL, HANDLE_FILE);
    return check_found(name, handle, HANDLE_FILE, *object);
}

#define DEFINE_CHECK_OR_NULL(function, handle_type, tag, kind)                                     \
    int function(const char *name, handle_type handle, struct tag **found)                         \
    {                                                                                              \
        *found = object_find(handle, kind);                                                        \
        return handle == kinds[kind].null ? MPI_SUCCESS : check_found(name, handle, kind, *found); \
    }

DEFINE_CHECK_OR_NULL(check_hints, MPI_Info, info, HANDLE_INFO)
DEFINE_CHECK_OR_NULL(check_comm_or_null, MPI_Comm, object, HANDLE_COMM)
DEFINE_CHECK_OR_NULL(check_window_or_null, MPI_Win, object, HANDLE_WINDOW)
DEFINE_CHECK_OR_NULL(check_type_or_null, MPI_Datatype, datatype, HANDLE_DATATYPE)

int check_not_predefined(const char *name, const struct object *object, int error_class)
{
    return object_is_predefined(object)
               ? fail(error_class, "%s is predefined, so it cannot be freed", name)
               : MPI_SUCCESS;
}

/* A slip in a subtraction gives a small number, and memory that was never set often has a pattern.
 */
static bool has_wrapped_round(long value)
{
    uint32_t bits = (uint32_t)value;
    return value >= INT_MIN && value < -(1 << 20) && bits >> 16 != (bits & 0xffff);
}

static RARELY void describe_negative(const char *name, long value)
{
    fail_describe("%s is %ld; it cannot be negative", name, value);
    if (!has_wrapped_round(value))
        return;
    failure()->cause = CAUSE_SIZE_OVERFLOW;
    failure()->why = phrase("a 32-bit integer holds at most 2,147,483,647, and overflows to this "
                            "value where the result should be %lu.",
                            (unsigned long)(uint32_t)value);
    fail_suggest("compute a size in 64 bits from its first factor on, as MPI_Aint or "
                 "MPI_ADDRESS_KIND; keep a count small with a larger datatype.");
}

int check_not_negative(const char *name, long value, int error_class)
{
    if (value >= 0)
        return MPI_SUCCESS;
    describe_negative(name, value);
    return error_class;
}

int check_count(const char *name, MPI_Count count)
{
    int error = check_not_negative(name, count, MPI_ERR_COUNT);
    if (count == MPI_UNDEFINED)
        failure()->why = phrase("this is MPI_UNDEFINED, which MPI_Get_count gives when a message "
                                "is not a whole number of items of its datatype.");
    return error;
}

int check_length(const char *name, int length)
{
    return check_not_negative(name, length, MPI_ERR_ARG);
}

int check_dimensions(const char *name, int dimensions)
{
    return check_not_negative(name, dimensions, MPI_ERR_DIMS);
}

int check_rank_in(const char *name, int rank, int size)
{
    if (rank >= 0 && rank < size)
        return MPI_SUCCESS;
    if (size == 0)
        return fail(MPI_ERR_RANK, "%s is %d, but the group is empty", name, rank);
    if (size == 1)
        return fail(MPI_ERR_RANK, "%s is %d, but the only rank is 0", name, rank);
    return fail(MPI_ERR_RANK, "%s is %d, but the ranks are 0 to %d", name, rank, size - 1);
}

int check_listed_rank(const char *array, int index, int rank, int size)
{
    return rank >= 0 && rank < size ? MPI_SUCCESS
                                    : check_rank_in(entry_name(array, index).text, rank, size);
}

int check_tag(const char *name, int tag)
{
    if (tag > LARGEST_PORTABLE_TAG && tag <= LARGEST_TAG)
        verify_large_tag(name, tag);
    if (tag >= 0 && tag <= LARGEST_TAG)
        return MPI_SUCCESS;
    if (tag == process->any_tag)
        return fail(MPI_ERR_TAG, "%s is MPI_ANY_TAG (%d), which only a receive may use", name,
                    MPI_ANY_TAG);
    return fail(MPI_ERR_TAG, "%s is %d, but tags go from 0 to %d", name, tag, LARGEST_TAG);
}

int check_tag_or_any(const char *name, int *tag)
{
    if (*tag != process->any_tag)
        return check_tag(name, *tag);
    *tag = MPI_ANY_TAG;
    return MPI_SUCCESS;
}

int check_given(const char *name, bool is_given)
{
    return is_given ? MPI_SUCCESS : fail(MPI_ERR_ARG, "%s is a null pointer", name);
}

int check_pointer(const char *name, const void *pointer)
{
    return check_given(name, pointer != NULL);
}

int check_entries(const char *name, const void *array, MPI_Count length, size_t entry_bytes)
{
    verify_array(name, array, length, entry_bytes);
    return check_given(name, array != NULL || length <= 0);
}
