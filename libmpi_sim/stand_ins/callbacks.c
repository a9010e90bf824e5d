/* Callbacks for attributes, generalized requests and data representations. */
#include <stdatomic.h>

#include "libmpi_sim/stand_ins/stand_in.h"

struct their_callbacks *callbacks_for_request(struct their_callbacks callbacks)
{
    return allocate_copy(&callbacks, 1, sizeof callbacks);
}

/* MPI does not say when it has finished with a key, so equal ones share an entry. */
struct their_callbacks *callbacks_for_good(struct their_callbacks callbacks)
{
    static struct their_callbacks *_Atomic newest;
    enum { MOST_COMPARED = 16 };
    struct their_callbacks *kept = newest;
    for (int i = 0; kept && i < MOST_COMPARED; i++, kept = kept->older)
        if (memcmp(kept, &callbacks, offsetof(struct their_callbacks, older)) == 0)
            return kept;
    kept = callbacks_for_request(callbacks);
    while (!atomic_compare_exchange_weak(&newest, &kept->older, kept))
        continue;
    return kept;
}

/* Calls one of the program's functions, whose parameters have these types. */
#define CALL(index, ...) ((int (*)(__VA_ARGS__))callbacks->procedures[index])

#define ATTRIBUTE_ADAPTERS(kind, type)                                                         \
    int adapt_##kind##_copy_attr(type owner, int keyval, void *state, void *value, void *copy, \
                                 int *flag)                                                    \
    {                                                                                          \
        const struct their_callbacks *callbacks = state;                                       \
        return error_in(CALL(0, their_handle, int, void *, void *, void *, int *)(             \
            handle_out(owner), keyval, callbacks->state, value, copy, flag));                  \
    }                                                                                          \
    int adapt_##kind##_delete_attr(type owner, int keyval, void *value, void *state)           \
    {                                                                                          \
        const struct their_callbacks *callbacks = state;                                       \
        return error_in(CALL(1, their_handle, int, void *, void *)(handle_out(owner), keyval,  \
                                                                   value, callbacks->state));  \
    }

ATTRIBUTE_ADAPTERS(comm, MPI_Comm)
ATTRIBUTE_ADAPTERS(type, MPI_Datatype)
ATTRIBUTE_ADAPTERS(win, MPI_Win)

int adapt_grequest_query(void *state, MPI_Status *status)
{
    const struct their_callbacks *callbacks = state;
    struct their_status theirs = {0};
    status_out(status, &theirs);
    int error = CALL(0, void *, struct their_status *)(callbacks->state, &theirs);
    status_in(&theirs, status);
    return error_in(error);
}

int adapt_grequest_free(void *state)
{
    struct their_callbacks *callbacks = state;
    int error = CALL(1, void *)(callbacks->state);
    free(callbacks);
    return error_in(error);
}

int adapt_grequest_cancel(void *state, int complete)
{
    const struct their_callbacks *callbacks = state;
    return error_in(CALL(2, void *, int)(callbacks->state, complete));
}

#define CONVERSION_ADAPTER(name, index, count_type)                                                \
    int name(void *memory, MPI_Datatype datatype, count_type count, void *file,                    \
             MPI_Offset position, void *state)                                                     \
    {                                                                                              \
        const struct their_callbacks *callbacks = state;                                           \
        return error_in(CALL(index, void *, their_handle, count_type, void *, MPI_Offset, void *)( \
            memory, handle_out(datatype), count, file, position, callbacks->state));               \
    }

CONVERSION_ADAPTER(adapt_datarep_read_fn, 0, int)
CONVERSION_ADAPTER(adapt_datarep_write_fn, 1, int)
CONVERSION_ADAPTER(adapt_datarep_read_fn_c, 0, MPI_Count)
CONVERSION_ADAPTER(adapt_datarep_write_fn_c, 1, MPI_Count)

int adapt_datarep_extent(MPI_Datatype datatype, MPI_Aint *extent, void *state)
{
    const struct their_callbacks *callbacks = state;
    return error_in(
        CALL(2, their_handle, MPI_Aint *, void *)(handle_out(datatype), extent, callbacks->state));
}
