/* The messages between the members of a window. Traces show what they mean, not them. */
#include "libmpi_sim/rma/window.h"

#include <stdlib.h>

struct parcel *parcel_new(int rank, struct notice notice)
{
    struct parcel *parcel = allocate_unset(sizeof *parcel + body_bytes_of(&notice));
    *parcel = (struct parcel){.rank = rank, .head.done = true, .tail.done = true, .notice = notice};
    return parcel;
}

void window_transfer(struct window *window, struct transfer *transfer, int rank, int tag)
{
    const struct comm *comm = window->comm;
    transfer->envelope =
        (struct envelope){comm->context, transfer->is_send ? comm->rank : rank, tag};
    transfer->process = rank == ANY_RANK ? ANY_RANK : group_process(comm->group, rank);
    transfer->mode = SEND_READY; /* the other side never keeps it waiting */
    transfer->is_hidden = true;
    if (transfer->is_send)
        process->device->send(transfer);
    else
        process->device->receive(transfer, 0);
}

bool parcels_reap(struct window *window)
{
    for (struct parcel *parcel; (parcel = STAILQ_FIRST(&window->outgoing)); free(parcel)) {
        if (!parcel->head.done || !parcel->tail.done)
            return false;
        STAILQ_REMOVE_HEAD(&window->outgoing, link);
    }
    return true;
}

void parcel_send(struct window *window, struct parcel *parcel)
{
    size_t bytes = body_bytes_of(&parcel->notice);
    bool is_inline = bytes <= INLINE_BODY_BYTES;
    parcel->head = (struct transfer){.is_send = true,
                                     .data = &parcel->notice,
                                     .bytes = sizeof parcel->notice + (is_inline ? bytes : 0)};
    window_transfer(window, &parcel->head, parcel->rank, TAG_NOTICE);
    if (!is_inline) {
        parcel->tail = (struct transfer){.is_send = true, .data = parcel->body, .bytes = bytes};
        window_transfer(window, &parcel->tail, parcel->rank, parcel->notice.tag);
    }
    STAILQ_INSERT_TAIL(&window->outgoing, parcel, link);
    parcels_reap(window);
}

void notice_send(struct window *window, int rank, enum notice_kind kind)
{
    parcel_send(window, parcel_new(rank, (struct notice){.kind = kind}));
}
