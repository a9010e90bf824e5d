#include "libmpi_sim/coll/early_send.h"

#include "libmpi_sim/runtime/call.h"

/* A real rank has its process to itself. */
static struct early_send of_bcast, of_allreduce;

static bool is_possible(void)
{
    return process->phase == RANK_INITIALIZED && process->device->is_unguarded;
}

struct early_send *early_send_of(const struct comm *comm, uint64_t sequence)
{
    enum function function = current_call->caller.function;
    struct early_send *self = function == FUNCTION_BCAST       ? &of_bcast
                              : function == FUNCTION_ALLREDUCE ? &of_allreduce
                                                               : NULL;
    return self && is_possible() && self->comm == comm && self->sequence == sequence ? self : NULL;
}

static ALWAYS_INLINE bool are_same(const struct early_arguments *old, struct early_arguments given)
{
    return old->send == given.send && old->receive == given.receive && old->type == given.type &&
           old->op == given.op && old->comm_identity == given.comm_identity &&
           old->count == given.count && old->root == given.root &&
           old->algorithm == given.algorithm;
}

static ALWAYS_INLINE void try_sending(struct early_send *self, struct call_site caller,
                                      MPI_Comm handle, struct early_arguments given)
{
    const struct comm *comm = object_find(handle, HANDLE_COMM);
    self->comm = NULL;
    if (!comm || (uintptr_t)given.type >= PREDEFINED_HANDLES ||
        (uintptr_t)given.op >= PREDEFINED_HANDLES ||
        (given.root != NO_ROOT && given.root != comm->rank))
        return;
    given.comm_identity = comm->identity;
    if (!are_same(&self->arguments, given)) {
        self->arguments = given;
        self->data = NULL;
    }
    uint64_t tag = comm->collectives_started << TAG_SEQUENCE_SHIFT | (uint64_t)self->tag_flags;
    process->shortcut = caller;
    self->has_left =
        self->data && send_at_once(comm->context + 1, comm->rank, (int32_t)(tag & LARGEST_TAG),
                                   self->process, self->data, self->bytes);
    process->shortcut = (struct call_site){0};
    self->comm = comm;
    self->sequence = comm->collectives_started;
}

bool coll_bcast_shortcut(struct call_site caller, void *buffer, int count, MPI_Datatype type,
                         int root, MPI_Comm comm)
{
    if (is_possible())
        try_sending(&of_bcast, caller, comm,
                    (struct early_arguments){buffer, NULL, type, NULL, 0, count, root,
                                             process->algorithms.of[COLLECTIVE_BCAST]});
    return false;
}

bool coll_reduce_everywhere_shortcut(struct call_site caller, const void *send, void *receive,
                                     int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    if (is_possible())
        try_sending(&of_allreduce, caller, comm,
                    (struct early_arguments){send, receive, type, op, 0, count, NO_ROOT,
                                             process->algorithms.of[COLLECTIVE_ALLREDUCE]});
    return false;
}
