/* Transfers at their target. What may wait is kept until the target closes its epoch, so that a
 * program which reads its window too early sees the old values. */
#include "libmpi_sim/rma/window.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_UNLANDED_BYTES = 64 << 20 };
enum direction { INTO_WINDOW, OUT_OF_WINDOW };

static char *data_of(struct packet *packet)
{
    return packet->body + (size_t)packet->control.stretch_count * sizeof(struct stretch);
}

static void move(const struct window *window, const struct packet *packet, enum direction direction,
                 char *packed, int64_t bytes)
{
    process->device->spend((uint64_t)bytes);
    for (const struct stretch *stretch = stretches_of(packet); bytes > 0; stretch++) {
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
static bool is_within(const struct window *window, const struct packet *packet)
{
    const struct stretch *stretch = stretches_of(packet);
    for (int64_t left = packet->control.stretch_count;
         left > 0 && window->flavor == MPI_WIN_FLAVOR_DYNAMIC; left--, stretch++)
        for (int64_t i = 0; i < stretch->count; i++)
            if (!is_attached(window, (uintptr_t)(stretch->offset + i * stretch->stride),
                             (uintptr_t)stretch->bytes))
                return false;
    return true;
}

static void combine(const struct window *window, struct packet *packet)
{
    const struct control_message *control = &packet->control;
    const struct op *op = object_find_by_index(control->operation, HANDLE_OP);
    struct datatype *byte = process->byte;
    if (control->kind == CONTROL_PUT || op->object.handle == MPI_REPLACE) {
        move(window, packet, INTO_WINDOW, data_of(packet), control->data_bytes);
        return;
    }
    struct datatype *unit = datatype_of_element(control->unit);
    const struct stretch *first = stretches_of(packet);
    uintptr_t start = (uintptr_t)window->base + (uintptr_t)first->offset;
    if (first->bytes >= control->data_bytes && start % (uintptr_t)unit->alignment == 0) {
        op_apply(op, unit, stream_of(data_of(packet), byte), (struct stream){start, byte, 0},
                 control->data_bytes);
        return;
    }
    char *present = allocate_unset((size_t)control->data_bytes);
    move(window, packet, OUT_OF_WINDOW, present, control->data_bytes);
    op_apply(op, unit, stream_of(data_of(packet), byte), stream_of(present, byte),
             control->data_bytes);
    move(window, packet, INTO_WINDOW, present, control->data_bytes);
    free(present);
}

static void fetch(struct window *window, struct packet *packet, bool is_valid)
{
    const struct control_message *control = &packet->control;
    int64_t bytes = is_valid ? control->bytes : 0;
    struct packet *reply = packet_new(packet->rank, (struct control_message){.data_bytes = bytes});
    move(window, packet, OUT_OF_WINDOW, reply->body, bytes);
    bool swaps = is_valid && control->kind == CONTROL_SWAP &&
                 memcmp(reply->body, data_of(packet) + bytes, (size_t)bytes) == 0;
    bool combines = is_valid && control->kind == CONTROL_FETCH && control->data_bytes > 0;
    if (swaps)
        move(window, packet, INTO_WINDOW, data_of(packet), bytes);
    if (combines)
        combine(window, packet);
    if (is_valid)
        landing_trace(window, packet, swaps || combines ? LANDING_READ_AND_UPDATED : LANDING_READ);
    reply->tail = (struct transfer){.is_send = true, .data = reply->body, .bytes = (uint64_t)bytes};
    window_transfer(window, &reply->tail, packet->rank, control->tag + 1);
    STAILQ_INSERT_TAIL(&window->outgoing, reply, link);
    packets_reap(window);
}

static bool only_writes(const struct packet *packet)
{
    return packet->control.kind == CONTROL_PUT || packet->control.kind == CONTROL_ACCUMULATE;
}

static void land(struct window *window, struct packet *packet)
{
    bool is_valid = is_within(window, packet);
    if (is_valid)
        landing_trace_before(window, packet);
    else
        window_member(window, packet->rank)->stray_transfer = packet->control.caller;
    if (!only_writes(packet)) {
        fetch(window, packet, is_valid);
    } else if (is_valid) {
        combine(window, packet);
        landing_trace(window, packet, LANDING_IN_WINDOW);
    }
    free(packet);
}

void landing_catch_up(struct window *window, uint64_t fences)
{
    for (struct packet *packet;
         (packet = STAILQ_FIRST(&window->unlanded)) && packet->control.fences < fences;) {
        STAILQ_REMOVE_HEAD(&window->unlanded, link);
        window->unlanded_bytes -= sizeof *packet + body_bytes_of(&packet->control);
        land(window, packet);
    }
}

void landing_accept(struct window *window, struct packet *packet)
{
    const struct control_message *control = &packet->control;
    size_t held_bytes = window->unlanded_bytes + sizeof *packet + body_bytes_of(control);
    assertion_check_no_put(window, packet);
    /* Others may load from a shared window as soon as their own fence has returned. */
    if (control->may_wait && only_writes(packet) && held_bytes <= MOST_UNLANDED_BYTES &&
        window->flavor != MPI_WIN_FLAVOR_SHARED && is_within(window, packet)) {
        window->unlanded_bytes = held_bytes;
        STAILQ_INSERT_TAIL(&window->unlanded, packet, link);
        return;
    }
    bool keeps_order = control->kind != CONTROL_PUT && control->kind != CONTROL_GET;
    landing_catch_up(window, keeps_order ? UINT64_MAX : control->fences);
    land(window, packet);
}
