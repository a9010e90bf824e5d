/* The messages between the members of a window. Traces show what they mean, not them. */
#include "libmpi_sim/core/sampling.h"
#include "libmpi_sim/rma/window.h"

#include <stdlib.h>
#include <sys/param.h>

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

void window_trace(const struct window *window, int peer_rank, struct event event)
{
    if (!settings()->traced || window->is_internal || process->is_trace_paused)
        return;
    event.time_ns = process->device->now_ns();
    event.rank = process->host.rank;
    event.thread = current_call->thread;
    event.peer = peer_rank < 0 ? ANY_RANK : group_process(window->comm->group, peer_rank);
    event.context = window->comm->context;
    host_trace(&process->host, &event);
}

uint64_t window_sample(const struct window *window, int writer, const struct stretch *written,
                       int64_t count)
{
    enum { WORD_BYTES = 4, SAMPLED_BYTES = MOST_CELLS * WORD_BYTES };
    if (window->is_internal || window->size == 0 || !sampling_is_due())
        return 0;
    struct sample_record sample;
    struct datatype *word =
        window->size % WORD_BYTES ? process->byte : object_find(MPI_UINT32_T, HANDLE_DATATYPE);
    sample_begin(&sample, SAMPLE_WINDOW, NULL);
    sample_add(&sample, (uintptr_t)window->base, stream_of(window->base, word), window->size, 1,
               SOURCE_NONE, false);
    for (const struct stretch *stretch = written; stretch < written + count; stretch++)
        for (int64_t run = 0; run < MIN(stretch->count, SAMPLED_BYTES); run++)
            for (struct cell_record *cell = sample.cells; cell < sample.cells + sample.cell_count;
                 cell++)
                if ((uint64_t)(cell->offset - stretch->offset - run * stretch->stride) <
                    (uint64_t)stretch->bytes)
                    cell->source = group_process(window->comm->group, writer);
    sample_record(&sample,
                  (uint64_t)process->samples_taken << SOURCE_BITS | (uint64_t)process->host.rank);
    return sample.key;
}
