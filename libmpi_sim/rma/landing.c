/* Transfers at their target. What may wait is kept until the target closes its epoch, so that a
 * program which reads its window too early sees the old values. */
#include "libmpi_sim/rma/window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_UNLANDED_BYTES = 64 << 20 };
enum direction { INTO_WINDOW, OUT_OF_WINDOW };

static const struct stretch *stretches_of(const struct parcel *parcel)
{
    return (const struct stretch *)parcel->body;
}

static char *data_of(struct parcel *parcel)
{
    return parcel->body + (size_t)parcel->notice.stretch_count * sizeof(struct stretch);
}

static void move(const struct window *window, const struct parcel *parcel, enum direction direction,
                 char *packed, int64_t bytes)
{
    process->device->spend((uint64_t)bytes);
    for (const struct stretch *stretch = stretches_of(parcel); bytes > 0; stretch++) {
        for (int64_t i = 0; i < stretch->count && bytes > 0;
             i++, packed += stretch->bytes, bytes -= stretch->bytes) {
            char *memory = (char *)((uintptr_t)window->base +
                                    (uintptr_t)(stretch->offset + i * stretch->stride));
            memcpy(direction == INTO_WINDOW ? memory : packed,
                   direction == INTO_WINDOW ? packed : memory, (size_t)MIN(bytes, stretch->bytes));
        }
    }
}

static bool is_attached(const struct window *window, uintptr_t start, uintptr_t bytes)
{
    for (const struct attachment *at = window->attachments; at; at = at->next) {
        uintptr_t skipped = start - at->start, size = (uintptr_t)at->size;
        if (skipped < size)
            return bytes <= size - skipped ||
                   is_attached(window, at->start + size, bytes - (size - skipped));
    }
    return false;
}

/* Only the target knows what is attached to a dynamic window. */
static bool is_within(const struct window *window, const struct parcel *parcel)
{
    const struct stretch *stretch = stretches_of(parcel);
    for (int64_t left = parcel->notice.stretch_count;
         left > 0 && window->flavor == MPI_WIN_FLAVOR_DYNAMIC; left--, stretch++)
        for (int64_t i = 0; i < stretch->count; i++)
            if (!is_attached(window, (uintptr_t)(stretch->offset + i * stretch->stride),
                             (uintptr_t)stretch->bytes))
                return false;
    return true;
}

static void trace_landing(const struct window *window, const struct parcel *parcel,
                          enum landing landing)
{
    const struct notice *notice = &parcel->notice;
    window_trace(window, parcel->rank,
                 (struct event){
                     .kind = EVENT_LAND,
                     .detail = landing,
                     .site = notice->origin.return_address,
                     .function = notice->origin.function,
                     .message = notice->id,
                     .receive = window_sample(window, parcel->rank, stretches_of(parcel),
                                              landing == LANDING_READ ? 0 : notice->stretch_count),
                     .bytes = (uint64_t)notice->bytes});
}

static void combine(const struct window *window, struct parcel *parcel)
{
    const struct notice *notice = &parcel->notice;
    const struct op *op = object_find_by_index(notice->operation, HANDLE_OP);
    struct datatype *byte = process->byte;
    if (notice->kind == NOTICE_PUT || op->object.handle == MPI_REPLACE) {
        move(window, parcel, INTO_WINDOW, data_of(parcel), notice->data_bytes);
        return;
    }
    struct datatype *unit = datatype_of_element(notice->unit);
    const struct stretch *first = stretches_of(parcel);
    uintptr_t start = (uintptr_t)window->base + (uintptr_t)first->offset;
    if (first->bytes >= notice->data_bytes && start % (uintptr_t)unit->alignment == 0) {
        op_apply(op, unit, stream_of(data_of(parcel), byte), (struct stream){start, byte, 0},
                 notice->data_bytes);
        return;
    }
    char *present = allocate_unset((size_t)notice->data_bytes);
    move(window, parcel, OUT_OF_WINDOW, present, notice->data_bytes);
    op_apply(op, unit, stream_of(data_of(parcel), byte), stream_of(present, byte),
             notice->data_bytes);
    move(window, parcel, INTO_WINDOW, present, notice->data_bytes);
    free(present);
}

static void fetch(struct window *window, struct parcel *parcel, bool is_valid)
{
    const struct notice *notice = &parcel->notice;
    int64_t bytes = is_valid ? notice->bytes : 0;
    struct parcel *reply = parcel_new(parcel->rank, (struct notice){.data_bytes = bytes});
    move(window, parcel, OUT_OF_WINDOW, reply->body, bytes);
    bool swaps = is_valid && notice->kind == NOTICE_SWAP &&
                 memcmp(reply->body, data_of(parcel) + bytes, (size_t)bytes) == 0;
    bool combines = is_valid && notice->kind == NOTICE_FETCH && notice->data_bytes > 0;
    if (swaps)
        move(window, parcel, INTO_WINDOW, data_of(parcel), bytes);
    if (combines)
        combine(window, parcel);
    if (is_valid)
        trace_landing(window, parcel, swaps || combines ? LANDING_READ_AND_UPDATED : LANDING_READ);
    reply->tail = (struct transfer){.is_send = true, .data = reply->body, .bytes = (uint64_t)bytes};
    window_transfer(window, &reply->tail, parcel->rank, notice->tag + 1);
    STAILQ_INSERT_TAIL(&window->outgoing, reply, link);
    parcels_reap(window);
}

static bool only_writes(const struct parcel *parcel)
{
    return parcel->notice.kind == NOTICE_PUT || parcel->notice.kind == NOTICE_ACCUMULATE;
}

static void land(struct window *window, struct parcel *parcel)
{
    bool is_valid = is_within(window, parcel);
    if (!is_valid)
        window->members[parcel->rank].stray_transfer = parcel->notice.origin;
    if (!only_writes(parcel)) {
        fetch(window, parcel, is_valid);
    } else if (is_valid) {
        combine(window, parcel);
        trace_landing(window, parcel, LANDING_IN_WINDOW);
    }
    free(parcel);
}

void landing_catch_up(struct window *window, uint64_t fences)
{
    for (struct parcel *parcel;
         (parcel = STAILQ_FIRST(&window->unlanded)) && parcel->notice.fences < fences;) {
        STAILQ_REMOVE_HEAD(&window->unlanded, link);
        window->unlanded_bytes -= sizeof *parcel + body_bytes_of(&parcel->notice);
        land(window, parcel);
    }
}

void landing_accept(struct window *window, struct parcel *parcel)
{
    const struct notice *notice = &parcel->notice;
    size_t held_bytes = window->unlanded_bytes + sizeof *parcel + body_bytes_of(notice);
    promise_check_no_put(window, parcel);
    /* Others may load from a shared window as soon as their own fence has returned. */
    if (notice->may_wait && only_writes(parcel) && held_bytes <= MOST_UNLANDED_BYTES &&
        window->flavor != MPI_WIN_FLAVOR_SHARED && is_within(window, parcel)) {
        window->unlanded_bytes = held_bytes;
        STAILQ_INSERT_TAIL(&window->unlanded, parcel, link);
        return;
    }
    bool keeps_order = notice->kind != NOTICE_PUT && notice->kind != NOTICE_GET;
    landing_catch_up(window, keeps_order ? UINT64_MAX : notice->fences);
    land(window, parcel);
}
