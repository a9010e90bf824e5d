/* A window's life and memory. */
#include "libmpi_sim/rma/window.h"

#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/rma/verify_windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/shm.h>

static const char *const default_hints[][2] = {{"no_locks", "false"},
                                               {"accumulate_ordering", "rar,raw,war,waw"},
                                               {"accumulate_ops", "same_op_no_op"},
                                               {"same_size", "false"},
                                               {"same_disp_unit", "false"},
                                               {"alloc_shared_noncontig", "false"}};

int check_window(const char *name, MPI_Win handle, struct window **window)
{
    struct object *object;
    RETURN_IF_ERROR(check_window_object(name, handle, &object));
    *window = (struct window *)object;
    verify_window_used(*window);
    return MPI_SUCCESS;
}

int check_target(const char *name, int rank)
{
    return rank == MPI_PROC_NULL
               ? MPI_SUCCESS
               : check_rank_in(name, rank_as_given(rank),
                               window_member_count((struct window *)current_call->error_target));
}

static void destroy(struct object *object)
{
    struct window *window = (struct window *)object;
    if (window->shared_segment)
        shmdt(window->shared_segment);
    if (window->flavor == MPI_WIN_FLAVOR_ALLOCATE)
        free(window->base);
    for (struct attachment *attachment; (attachment = window->attachments); free(attachment))
        window->attachments = attachment->next;
    object_release(window->hints);
    object_release(window->comm);
    members_free(window);
}

struct window *window_open(struct comm *comm, int flavor, void *base, MPI_Aint size,
                           MPI_Aint unit_bytes)
{
    struct window *window = object_create(HANDLE_WINDOW, sizeof *window, destroy);
    window->object.errhandler = object_hold(object_find(MPI_ERRORS_ARE_FATAL, HANDLE_ERRHANDLER));
    window->comm = object_hold(comm);
    window->flavor = flavor;
    window->base = base;
    window->size = size;
    number_store(NUMBERS(&window->unit_bytes), unit_bytes);
    window->hints = info_new();
    for (size_t i = 0; i < sizeof default_hints / sizeof *default_hints; i++)
        info_set(window->hints, default_hints[i][0], default_hints[i][1]);

    members_gather(window, (struct window_shape){size, unit_bytes});
    /* A rank that never frees the window must still answer until the others are done. */
    comm->meets_at_finalize = true;
    server_start(window);
    return window;
}

void window_close(struct window *window)
{
    coll_barrier(window->comm, NULL);
    window->comm->meets_at_finalize = false;
    server_stop(window);
}

static int check_shape(MPI_Aint size, MPI_Aint unit_bytes)
{
    RETURN_IF_ERROR(check_not_negative("size", size, MPI_ERR_SIZE));
    return unit_bytes > 0
               ? MPI_SUCCESS
               : fail(MPI_ERR_DISP, "disp_unit is %d; it must be 1 or more", (int)unit_bytes);
}

static int check_window_memory(const void *base, MPI_Aint size)
{
    return !base && size > 0 ? refuse_null_buffer("base", process->byte, MPI_ERR_BASE)
                             : check_bytes("base", base, size);
}

static int open_on(struct comm *parent, int flavor, void *base, MPI_Aint size, MPI_Aint unit_bytes,
                   struct window **window)
{
    struct comm *comm;
    RETURN_IF_ERROR(comm_dup_private(parent, phrase("a window"), &comm));
    *window = window_open(comm, flavor, base, size, unit_bytes);
    object_release(comm);
    return MPI_SUCCESS;
}

static int publish(struct window *window, const struct info *hints, MPI_Win *created)
{
    *created = object_export(window);
    epoch_trace(window, EPOCH_WINDOW_MADE, ANY_RANK);
    verify_window_made(window);
    verify_window_memory(window, (uintptr_t)window->base, window->size, 1);
    return info_update(window->hints, hints);
}

/* MPI_Win_create, MPI_Win_create_dynamic */
int window_create(int flavor, void *base, MPI_Aint size, MPI_Aint unit_bytes, struct info *hints,
                  struct comm *comm, MPI_Win *created)
{
    struct window *window;
    RETURN_IF_ERROR(check_shape(size, unit_bytes));
    RETURN_IF_ERROR(check_window_memory(base, size));
    RETURN_IF_ERROR(open_on(comm, flavor, base, size, unit_bytes, &window));
    return publish(window, hints, created);
}

static int attach_segment(struct window *window, int segment)
{
    void *start = shmat(segment, NULL, 0);
    if ((intptr_t)start == -1 && light_ranks)
        light_ranks->try_repeating(phrase("the system allows no more mappings of memory"));
    if ((intptr_t)start == -1)
        return errno;
    window->shared_segment = start;
    FOR_EACH_KNOWN_MEMBER (rank, window, 0, window_member_count(window))
        window_member(window, rank)->shared_base =
            (char *)start + members_bytes_before(window, rank);
    window->base = window_member(window, window->comm->rank)->shared_base;
    return 0;
}

/* Linux lets others attach a segment that is marked for removal, so none is ever left behind. */
static int share_memory(struct window *window)
{
    size_t total = members_bytes_before(window, window_member_count(window));
    int error = 0, segment = -1, machine = comm_machine_number();
    if (window->comm->rank == 0) {
        segment = shmget(IPC_PRIVATE, MAX(total, 1), 0600);
        error = segment < 0 ? errno : attach_segment(window, segment);
        shmctl(segment, IPC_RMID, NULL);
    }
    int offer[] = {segment, machine};
    coll_bcast(offer, 2, MPI_INT, 0, window->comm, NULL);
    if (window->comm->rank != 0 && offer[0] >= 0)
        error = offer[1] == machine ? attach_segment(window, offer[0]) : EREMOTE;
    error = (int)coll_largest(error, window->comm);
    if (error != EREMOTE)
        return error ? fail(MPI_ERR_NO_MEM, "cannot share %zu bytes: %s", total, strerror(error))
                     : MPI_SUCCESS;
    fail_describe("the ranks of comm are not all on one machine");
    fail_suggest("make a communicator for each machine with MPI_Comm_split_type.");
    return MPI_ERR_RMA_SHARED;
}

/* MPI_Win_allocate, MPI_Win_allocate_shared */
int window_allocate(int flavor, MPI_Aint size, MPI_Aint unit_bytes, struct info *hints,
                    struct comm *comm, void *base, MPI_Win *created)
{
    struct window *window;
    RETURN_IF_ERROR(check_shape(size, unit_bytes));
    void *memory = flavor == MPI_WIN_FLAVOR_SHARED ? NULL : allocate_for_program((size_t)size);
    if (!memory && flavor != MPI_WIN_FLAVOR_SHARED)
        return fail(MPI_ERR_NO_MEM, "there is not enough memory for %ld bytes", size);
    verify_fresh(memory, (size_t)size, current_call->caller);
    RETURN_IF_ERROR(open_on(comm, flavor, memory, size, unit_bytes, &window));
    int error = memory ? MPI_SUCCESS : share_memory(window);
    if (error) {
        window_close(window);
        object_release(window);
        return error;
    }
    verify_allocated(memory, (size_t)size, current_call->caller);
    *(void **)base = window->base;
    return publish(window, hints, created);
}

/* MPI_Win_free */
int window_free(MPI_Win *handle)
{
    struct window *window;
    RETURN_IF_ERROR(check_window("win", *handle, &window));
    RETURN_IF_ERROR(epoch_check_none_open(window, false, false));
    verify_window_memory(window, (uintptr_t)window->base, window->size, -1);
    for (const struct attachment *at = window->attachments; at; at = at->next)
        verify_window_memory(window, at->start, at->size, -1);
    window_close(window);
    epoch_trace(window, EPOCH_WINDOW_FREED, ANY_RANK);
    int error = attribute_delete_all(&window->object);
    current_call->error_target = NULL;
    object_revoke(window);
    *handle = MPI_WIN_NULL;
    return error;
}

static int check_flavor(const struct window *window, int flavor, const char *maker)
{
    return window->flavor == flavor
               ? MPI_SUCCESS
               : fail(MPI_ERR_RMA_FLAVOR, "the window does not come from %s", maker);
}

/* MPI_Win_attach */
int window_attach(struct window *window, void *base, MPI_Aint size)
{
    RETURN_IF_ERROR(check_flavor(window, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic"));
    RETURN_IF_ERROR(check_shape(size, 1));
    RETURN_IF_ERROR(check_window_memory(base, size));
    struct attachment added = {window->attachments, (uintptr_t)base, size};
    for (const struct attachment *other = added.next; other && size > 0; other = other->next)
        if (added.start < other->start + (uintptr_t)other->size &&
            other->start < added.start + (uintptr_t)size && other->size > 0)
            return fail(MPI_ERR_RMA_ATTACH, "the memory overlaps some that is already attached");
    window->attachments = allocate_copy(&added, 1, sizeof added);
    if (settings()->traced) /* transfers to this memory are traced by their addresses */
        process->host.job->may_vary = true;
    verify_window_memory(window, added.start, size, 1);
    return MPI_SUCCESS;
}

/* MPI_Win_detach */
int window_detach(struct window *window, const void *base)
{
    RETURN_IF_ERROR(check_flavor(window, MPI_WIN_FLAVOR_DYNAMIC, "MPI_Win_create_dynamic"));
    struct attachment **link = &window->attachments;
    while (*link && (*link)->start != (uintptr_t)base)
        link = &(*link)->next;
    struct attachment *found = *link;
    if (!found)
        return fail(MPI_ERR_BASE, "base is not the start of attached memory");
    *link = found->next;
    verify_window_memory(window, found->start, found->size, -1);
    free(found);
    return MPI_SUCCESS;
}

/* MPI_Win_shared_query */
int window_shared_query(struct window *window, int rank, MPI_Aint *size, struct numbers unit_bytes,
                        void *base)
{
    if (window->flavor == MPI_WIN_FLAVOR_DYNAMIC)
        return check_flavor(window, MPI_WIN_FLAVOR_SHARED, "MPI_Win_allocate_shared");
    if (rank == MPI_PROC_NULL)
        rank = members_first_with_memory(window);
    const struct member_state *member = window_member(window, rank);
    /* Of a window that is not shared, a rank can reach only its own part. */
    void *start = rank == window->comm->rank ? window->base : member->shared_base;
    *size = start ? member->size : 0;
    number_store(unit_bytes, member->unit_bytes);
    *(void **)base = *size > 0 ? start : NULL;
    return MPI_SUCCESS;
}

/* MPI_Win_get_attr */
int window_get_attribute(struct window *window, int key, void *value, int *flag)
{
    static const int model = MPI_WIN_UNIFIED;
    if (key < MPI_WIN_BASE || key > MPI_WIN_MODEL)
        return attribute_get(&window->object, key, value, flag);
    void *const from_base_on[] = {window->base, &window->unit_bytes, &window->size, &window->flavor,
                                  (int *)&model};
    *(void **)value = from_base_on[key - MPI_WIN_BASE];
    *flag = true;
    return MPI_SUCCESS;
}
