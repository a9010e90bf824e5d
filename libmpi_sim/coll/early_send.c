#include "libmpi_sim/coll/early_send.h"

#include "libmpi_sim/runtime/call.h"

/* A real rank has its process to itself. */
static struct early_send latest;

static bool is_possible(void)
{
    return process->phase == RANK_INITIALIZED && process->device->is_unguarded;
}

struct early_send *early_send_of(const struct comm *comm, uint64_t sequence)
{
    return current_call->caller.function == FUNCTION_BCAST && is_possible() &&
                   latest.comm == comm && latest.sequence == sequence
               ? &latest
               : NULL;
}

bool coll_bcast_shortcut(struct call_site caller, void *buffer, int count, MPI_Datatype type,
                         int root, MPI_Comm comm_handle)
{
    if (!is_possible())
        return false;
    const struct comm *comm = object_find(comm_handle, HANDLE_COMM);
    int algorithm = process->algorithms.of[COLLECTIVE_BCAST];
    latest.comm = NULL;
    if (!comm || root != comm->rank || (uintptr_t)type >= PREDEFINED_HANDLES)
        return false;
    if (latest.buffer != buffer || latest.type != type || latest.count != count ||
        latest.comm_identity != comm->identity || latest.algorithm != algorithm)
        latest = (struct early_send){buffer, type, comm->identity, count, .algorithm = algorithm};
    uint64_t tag = comm->collectives_started << TAG_SEQUENCE_SHIFT | (uint64_t)latest.tag_flags;
    process->shortcut = caller;
    latest.has_left =
        latest.data && send_at_once(comm->context + 1, comm->rank, (int32_t)(tag & LARGEST_TAG),
                                    latest.process, latest.data, latest.bytes);
    process->shortcut = (struct call_site){0};
    latest.comm = comm;
    latest.sequence = comm->collectives_started;
    return false;
}
