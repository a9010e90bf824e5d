#include "libmpi_sim/coll/workspace.h"

#include <stdlib.h>

enum { LARGEST_KEPT_SCRATCH = 32 << 20 };

static void *enlarged(void *memory, size_t *bytes, size_t needed)
{
    if (needed <= *bytes)
        return memory;
    free(memory);
    *bytes = needed;
    return allocate(needed, 1);
}

/* Two are kept, so that a rank which takes turns at being the root keeps both its schedules. */
static struct workspace **spare_for(const struct collective_call *call)
{
    return &process->spare_workspaces[call->rank == call->root];
}

/* A program's loop usually makes the same call again and again. */
static bool has_schedule_for(const struct workspace *space, const struct collective_call *call)
{
    const struct collective_call *old = &space->built_for;
    return old->collective == call->collective && old->rank == call->rank &&
           old->size == call->size && old->root == call->root &&
           old->remote_size == call->remote_size && old->send.bytes == call->send.bytes &&
           old->receive.bytes == call->receive.bytes && old->item_bytes == call->item_bytes &&
           old->in_place == call->in_place && old->order_matters == call->order_matters &&
           space->built_with == process->algorithms.of[call->collective] &&
           !call->send.listed_bytes && !call->receive.listed_bytes && !call->neighbors &&
           !old->send.listed_bytes && !old->receive.listed_bytes;
}

struct workspace *workspace_for(const struct collective_call *call)
{
    struct workspace **spare = spare_for(call),
                     *space = *spare ? *spare : allocate(1, sizeof *space);
    *spare = NULL;
    if (has_schedule_for(space, call))
        return space;
    space->built_for = *call;
    space->built_with = process->algorithms.of[call->collective];
    algorithm_build(&space->schedule, call, &process->algorithms);
    if (space->schedule.out_of_memory)
        ending_out_of_memory();
    space->transfers =
        enlarged(space->transfers, &space->transfer_bytes,
                 (size_t)space->schedule.most_transfers_in_round * sizeof *space->transfers);
    space->scratch =
        enlarged(space->scratch, &space->scratch_bytes, (size_t)space->schedule.scratch_bytes);
    return space;
}

void workspace_return(struct workspace *space)
{
    struct workspace **spare = spare_for(&space->built_for);
    if (!*spare && space->scratch_bytes <= LARGEST_KEPT_SCRATCH) {
        *spare = space;
        return;
    }
    schedule_free(&space->schedule);
    free(space->transfers);
    free(space->scratch);
    free(space);
}
