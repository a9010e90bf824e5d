/* What the generated entry points of a stand-in for Open MPI's or MPICH's library rest on.
 *
 * This folder is compiled once for each. "Their" values are the program's, and go `in` to become
 * ours, which are those of the standard ABI, and come `out` again. */
#pragma once

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "libmpi_sim/runtime/call.h"
#include "their_constants.h"

#define EXPORTED __attribute__((visibility("default")))

/* mpi.h has declared MPI's names with our types, so only the assembler gives them to these. */
#define ALIAS(name, target)                                                \
    EXPORTED __typeof__(their_##target) profiled_##name __asm__("P" #name) \
        __attribute__((alias("P" #target)));                               \
    EXPORTED __typeof__(their_##target) weak_##name __asm__(#name)         \
        __attribute__((weak, alias("P" #target)))
#define ENTRY(result, name, ...)                                  \
    EXPORTED result their_##name(__VA_ARGS__) __asm__("P" #name); \
    EXPORTED result weak_##name(__VA_ARGS__) __asm__(#name)       \
        __attribute__((weak, alias("P" #name)));                  \
    result their_##name(__VA_ARGS__)
/* Our own entry point, as the build has renamed it. */
#define OURS(name) __attribute__((visibility("hidden"))) __typeof__(PMPI_##name) our_##name
#define NOTE_CALLER() (this_thread()->stand_in_caller = __builtin_return_address(0))

/* A result that still has this value was not given by the call. */
enum { UNSET = INT_MIN + 1 };
#define UNSET_HANDLE ((void *)UINTPTR_MAX)

typedef uintptr_t their_file;

#ifdef IS_OPEN_MPI
#include "libmpi_sim/stand_ins/open_mpi.h"
#else
#include "libmpi_sim/stand_ins/mpich.h"
#endif

/* handles.c */

/* A handle that is not predefined has these bits of our index and generation, under a mark. */
enum { INDEX_BITS = 23, GENERATION_BITS = 7, CODE_BITS = INDEX_BITS + GENERATION_BITS };
enum { HASH_BITS = 10 };

extern struct predefined_handles {
    struct handle_pair {
        uintptr_t theirs;
        void *ours;
    } by_hash[1 << HASH_BITS];
    uintptr_t by_ours[PREDEFINED_HANDLES];
} predefined_handles;

void handles_predefine(void);
void *handle_search(uintptr_t handle);

static inline size_t handle_hash(uintptr_t handle)
{
    return handle * UINT64_C(0x9e3779b97f4a7c15) >> (64 - HASH_BITS);
}

static inline bool handle_is_created(uintptr_t handle)
{
    return handle >> CODE_BITS == CREATED_MARK >> CODE_BITS;
}

/* NULL for one that means nothing. */
static inline void *handle_in(uintptr_t handle)
{
    if (handle_is_created(handle))
        return (void *)((handle - CREATED_MARK) >> INDEX_BITS << 32 | handle % (1 << INDEX_BITS));
    const struct handle_pair *pair = &predefined_handles.by_hash[handle_hash(handle)];
    return pair->theirs == handle ? pair->ours : handle_search(handle);
}

/* MPICH has one value for both null handles. */
static inline MPI_Message message_in(uintptr_t handle)
{
    void *ours = handle_in(handle);
    return ours == MPI_REQUEST_NULL ? MPI_MESSAGE_NULL : ours;
}

uintptr_t handle_out(const void *handle);

/* open_mpi.c and mpich.c */
void handles_list(void (*add)(void *ours, uintptr_t theirs));
/* The name of a handle that only their library has, or NULL. */
const char *handle_private_name(uintptr_t handle);
int handle_to_fortran(uintptr_t handle);
uintptr_t handle_from_fortran(enum handle_kind kind, int number);

/* loading.c: after MPI_Init. */
void loading_note_lateness(void);

/* extensions.c */
_Noreturn void stand_in_give_up(struct phrase problem);
_Noreturn void extension_refuse(const char *name);

#define REFUSED_AS(symbol, name) \
    ENTRY(int, symbol, void)     \
    {                            \
        NOTE_CALLER();           \
        extension_refuse(name);  \
    }
#define REFUSED(symbol) REFUSED_AS(symbol, #symbol)

/* arguments.c */

/* Memory for a converted array, until the end of its block. */
struct room {
    void *far;
    uint64_t near[64];
};

static inline void room_end(struct room *room)
{
    if (room->far)
        free(room->far);
}

/* An initialiser would clear all of it. */
#define ROOM(name)                                       \
    __attribute__((cleanup(room_end))) struct room name; \
    (name).far = NULL
void *room_take(struct room *room, int64_t count, size_t size);

/* For arrays whose length is no argument. A bad communicator gives 0 or false. */
int peer_count(their_handle comm);
int neighbor_count(their_handle comm, bool is_outgoing);
bool is_root(their_handle comm, int root);

int error_in(int error);
int error_out(int error);
void spawn_errors_out(int error, int errors[], int count, const int processes[]);
void string_out(const char *ours, char *theirs, int room, int *length);
void attribute_out(int keyval, void *value, bool is_found);
void detached_out(void *address);
void contents_out(MPI_Datatype datatype, int integers[]);

static inline void *buffer_in(const void *buffer)
{
#ifdef THEIR_BUFFER_AUTOMATIC
    if ((intptr_t)buffer == THEIR_BUFFER_AUTOMATIC)
        return MPI_BUFFER_AUTOMATIC;
#endif
    return (intptr_t)buffer == THEIR_IN_PLACE ? MPI_IN_PLACE : (void *)buffer;
}

static inline int *weights_in(const int *weights)
{
    return weights == their_unweighted()      ? MPI_UNWEIGHTED
           : weights == their_empty_weights() ? MPI_WEIGHTS_EMPTY
                                              : (int *)weights;
}

static inline int key_in(int keyval)
{
    return keyval_in(their_keyval_in_c(keyval));
}

static inline int key_out(int keyval)
{
    return keyval_out(keyval);
}

static inline MPI_Offset displacement_in(MPI_Offset offset)
{
    return offset == THEIR_DISPLACEMENT_CURRENT ? MPI_DISPLACEMENT_CURRENT
           : offset == MPI_DISPLACEMENT_CURRENT ? THEIR_DISPLACEMENT_CURRENT
                                                : offset;
}

static inline MPI_T_pvar_handle variable_in(MPI_T_pvar_handle handle)
{
    return (void *)handle == their_all_variables() ? MPI_T_PVAR_ALL_HANDLES : handle;
}

/* statuses.c */

static inline bool has_status(const struct their_status *status)
{
    return status && (intptr_t)status != THEIR_STATUS_IGNORE;
}

static inline MPI_Status *status_unset(MPI_Status *status)
{
    *status = (MPI_Status){UNSET, UNSET, UNSET, {UNSET, UNSET, UNSET}};
    return status;
}

/* Returns `ours`, or NULL if there is no status. */
MPI_Status *status_in(const struct their_status *theirs, MPI_Status *ours);
/* Leaves alone what is unset in ours. */
void status_out(const MPI_Status *ours, struct their_status *theirs);

/* callbacks.c: functions with our types, which find the program's in their extra state. */

/* A function of the program's, whatever its arguments. */
typedef void procedure(void);

struct their_callbacks {
    procedure *procedures[3]; /* in the order of the call's arguments */
    void *state;
    struct their_callbacks *older;
};

struct their_callbacks *callbacks_for_good(struct their_callbacks callbacks);
struct their_callbacks *callbacks_for_request(struct their_callbacks callbacks);

MPI_Comm_copy_attr_function adapt_comm_copy_attr;
MPI_Type_copy_attr_function adapt_type_copy_attr;
MPI_Win_copy_attr_function adapt_win_copy_attr;
MPI_Comm_delete_attr_function adapt_comm_delete_attr;
MPI_Type_delete_attr_function adapt_type_delete_attr;
MPI_Win_delete_attr_function adapt_win_delete_attr;
MPI_Grequest_query_function adapt_grequest_query;
MPI_Grequest_free_function adapt_grequest_free;
MPI_Grequest_cancel_function adapt_grequest_cancel;
MPI_Datarep_conversion_function adapt_datarep_read_fn, adapt_datarep_write_fn;
MPI_Datarep_conversion_function_c adapt_datarep_read_fn_c, adapt_datarep_write_fn_c;
MPI_Datarep_extent_function adapt_datarep_extent;

/* adapters.c: for callbacks that have no extra state. Both give NULL for no function. */
struct callback;
typedef void reducer(const struct callback *self, void *in, void *inout, void *count,
                     their_handle *datatype);

struct callback {
    procedure *function;
    reducer *reduce; /* calls the function, if that has other parameters than in C */
    void *state;
};

procedure *reduction_adapter(struct callback callback);
procedure *handler_adapter(struct callback callback);
/* From now on an operation's function is called through that, with `helper` as the state. */
void reduction_redirect(their_handle op, reducer *through, procedure *helper);
