/* Collectives on an intercommunicator: data goes straight from one group to the other, and
 * reductions pass through the rank that needs the result, or its group's rank 0. */
#include "model/algorithms/algorithms.h"

static int remote(const struct collective_call *call, int rank)
{
    return call->size + rank;
}

/* When both groups do this at once, each leader takes the other's operand in the last round. */
static void reduce_remote_operands(struct schedule *schedule, const struct collective_call *call,
                                   struct region result, bool both_ways)
{
    struct region inbox = schedule_scratch(schedule, result.bytes);
    for (int peer = call->remote_size - 1; peer >= 0; peer--) {
        bool is_first = peer == call->remote_size - 1;
        if (peer == 0 && both_ways)
            schedule_send(schedule, remote(call, 0), operand_of(call));
        schedule_receive(schedule, remote(call, peer), is_first ? result : inbox);
        schedule_wait(schedule);
        if (!is_first)
            schedule_reduce(schedule, inbox, result);
    }
}

static void serve_as_root(struct schedule *schedule, const struct collective_call *call)
{
    if (call->collective == COLLECTIVE_REDUCE) {
        reduce_remote_operands(schedule, call, result_of(call), false);
        return;
    }
    for (int peer = 0; peer < call->remote_size; peer++) {
        if (call->collective == COLLECTIVE_GATHER)
            schedule_receive(schedule, remote(call, peer), receive_block(call, peer));
        else
            schedule_send(schedule, remote(call, peer),
                          send_block(call, call->collective == COLLECTIVE_SCATTER ? peer : 0));
    }
}

static void meet_root(struct schedule *schedule, const struct collective_call *call)
{
    int root = remote(call, call->root);
    if (call->collective == COLLECTIVE_BCAST)
        schedule_receive(schedule, root, send_block(call, 0));
    else if (call->collective == COLLECTIVE_SCATTER)
        schedule_receive(schedule, root, receive_block(call, 0));
    else
        schedule_send(schedule, root, send_block(call, 0));
}

static void exchange_blocks(struct schedule *schedule, const struct collective_call *call)
{
    for (int peer = 0; peer < call->remote_size; peer++) {
        schedule_receive(schedule, remote(call, peer), receive_block(call, peer));
        schedule_send(schedule, remote(call, peer),
                      send_block(call, call->collective == COLLECTIVE_ALLTOALL ? peer : 0));
    }
}

/* Serves Allreduce, Reduce_scatter and, with no data, Barrier. */
static void reduce_and_share(struct schedule *schedule, const struct collective_call *call)
{
    bool scatters = call->collective == COLLECTIVE_REDUCE_SCATTER;
    struct region whole = schedule_scratch(schedule, call->rank == 0 ? call->send.bytes : 0);
    struct region mine = region_part(result_of(call), 0, block_bytes(&call->receive, call->rank));
    if (call->rank > 0) {
        schedule_exchange(schedule, remote(call, 0), operand_of(call), 0, mine);
        return;
    }
    reduce_remote_operands(schedule, call, whole, true);
    schedule_copy(schedule, region_part(whole, 0, mine.bytes), mine);
    for (int peer = 1; peer < call->size; peer++) {
        whole.offset += scatters ? block_bytes(&call->receive, peer - 1) : 0;
        schedule_send(schedule, peer, region_part(whole, 0, block_bytes(&call->receive, peer)));
    }
}

void between_groups(struct schedule *schedule, const struct collective_call *call)
{
    switch (call->collective) {
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLTOALL:
        exchange_blocks(schedule, call);
        break;
    case COLLECTIVE_BARRIER:
    case COLLECTIVE_ALLREDUCE:
    case COLLECTIVE_REDUCE_SCATTER:
        reduce_and_share(schedule, call);
        break;
    default:
        if (call->root == ROOT_IS_SELF)
            serve_as_root(schedule, call);
        else if (call->root != ROOT_IS_SIBLING)
            meet_root(schedule, call);
    }
}
