/* MPI_Send's way round the bookkeeping, which is much of a short message's latency in a real run.
 */
#include "libmpi_sim/p2p/p2p.h"

bool p2p_send_shortcut(struct call_site caller, const void *buffer, int count,
                       MPI_Datatype type_handle, int dest, int tag, MPI_Comm comm_handle)
{
    if (process->phase != RANK_INITIALIZED || !process->device->is_unguarded ||
        process->host.interpreter)
        return false;
    const struct comm *comm = object_find(comm_handle, HANDLE_COMM);
    const struct datatype *type = object_find(type_handle, HANDLE_DATATYPE);
    if (!comm || !type || comm->is_forming || type->shape != SHAPE_BASIC || count < 0 ||
        (unsigned)dest >= (unsigned)comm->peers->size || (unsigned)tag > LARGEST_TAG ||
        (uintptr_t)buffer < LOWEST_ADDRESS)
        return false;
    uint64_t bytes = (uint64_t)count * (uint64_t)type->size;
    process->shortcut = caller;
    bool is_sent = send_at_once(comm->context, comm->rank, tag, group_process(comm->peers, dest),
                                buffer, bytes);
    process->shortcut = (struct call_site){0};
    process->host.slot->last_call = caller;
    process->messages_sent += is_sent;
    process->bytes_sent += is_sent ? bytes : 0;
    if (process->host.slot->stop_now)
        process->host.stop();
    return is_sent;
}
