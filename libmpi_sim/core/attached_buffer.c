/* The buffer that a program attaches for buffered sends. */
#include <stdlib.h>

#include "libmpi_sim/api/checks.h"
#include "libmpi_sim/core/p2p.h"
#include "libmpi_sim/watch/watch.h"
#include "model/units.h"

/* MPI_BSEND_OVERHEAD is the ABI's upper bound. A message takes only what it would in common
 * libraries, and a program that counts on that gets a warning. */
enum { SLACK_BYTES = MPI_BSEND_OVERHEAD - ATTACHED_HEADER_BYTES };

struct buffered_message {
    struct buffered_message *next;
    int64_t offset, bytes; /* with its header */
    struct p2p_request *send;
};

static struct byte_runs room_at(const struct attached_buffer *buffer, int64_t offset, int64_t bytes)
{
    return (struct byte_runs){(int64_t)buffer->start + offset, bytes, 1, bytes};
}

static void watch_room(const struct attached_buffer *buffer, int64_t offset, int64_t bytes,
                       int change)
{
    struct byte_runs room = room_at(buffer, offset, bytes);
    if (buffer == &process->attached)
        touches_cover(&room, false, change);
}

/* With no call since the send, nothing can have told the program that the message has left. */
struct origin attached_buffer_send_under_way_in(const struct byte_runs *runs)
{
    const struct attached_buffer *buffer = &process->attached;
    int64_t shared;
    struct byte_runs whole = room_at(buffer, 0, buffer->bytes);
    if (!buffer->messages || !byte_runs_meet(&whole, runs, &shared))
        return (struct origin){0};
    for (const struct buffered_message *message = buffer->messages; message;
         message = message->next) {
        struct byte_runs room = room_at(buffer, message->offset, message->bytes);
        struct request *send = &message->send->request;
        if (byte_runs_meet(&room, runs, &shared) &&
            (request_outstanding(send) > 0 ||
             send->origin.word == process->host.slot->last_call.word))
            return send->origin;
    }
    return (struct origin){0};
}

/* Returns the bytes still in use. */
static int64_t release_sent_messages(struct attached_buffer *buffer)
{
    int64_t bytes_in_use = 0;
    for (struct buffered_message **link = &buffer->messages, *message; (message = *link);) {
        if (request_outstanding(&message->send->request) > 0) {
            bytes_in_use += message->bytes;
            link = &message->next;
            continue;
        }
        *link = message->next;
        watch_room(buffer, message->offset, message->bytes, -1);
        request_deactivate(&message->send->request);
        object_release(message->send);
        free(message);
    }
    return bytes_in_use;
}

int64_t attached_buffer_bytes_in_use(void)
{
    return release_sent_messages(&process->attached);
}

static struct buffered_message *reserve_from(struct attached_buffer *buffer, int64_t offset,
                                             int64_t bytes)
{
    struct buffered_message **link = &buffer->messages;
    for (; *link && (*link)->offset < offset + bytes; link = &(*link)->next)
        if ((*link)->offset + (*link)->bytes > offset)
            offset = (*link)->offset + (*link)->bytes;
    if (offset + bytes > buffer->bytes)
        return NULL;
    struct buffered_message *message = allocate(1, sizeof *message);
    *message = (struct buffered_message){*link, offset, bytes, NULL};
    watch_room(buffer, offset, bytes, 1);
    buffer->next_offset = offset + bytes;
    return *link = message;
}

/* Goes round the buffer, as the standard's model implementation does. */
static struct buffered_message *reserve(struct attached_buffer *buffer, int64_t bytes)
{
    if (release_sent_messages(buffer) == 0)
        buffer->next_offset = 0;
    struct buffered_message *message = reserve_from(buffer, buffer->next_offset, bytes);
    return message ? message : reserve_from(buffer, 0, bytes);
}

static int64_t promised_bytes(const struct attached_buffer *buffer)
{
    int64_t bytes = 0;
    for (const struct buffered_message *message = buffer->messages; message;
         message = message->next)
        bytes += message->bytes + SLACK_BYTES;
    return bytes;
}

static void warn_if_only_lucky(const struct attached_buffer *buffer)
{
    if (promised_bytes(buffer) <= buffer->bytes || !finding_is_new(FINDING_INVALID_ARGUMENT))
        return;
    struct finding_record finding =
        finding_here(FINDING_INVALID_ARGUMENT, SEVERITY_WARNING,
                     phrase("the buffered messages may need %s, but the attached buffer has %s",
                            size_phrase((uint64_t)promised_bytes(buffer)).text,
                            size_phrase((uint64_t)buffer->bytes).text));
    finding.why = phrase("they fit here, but a library may add %d B (MPI_BSEND_OVERHEAD) to each.",
                         MPI_BSEND_OVERHEAD);
    finding.fix = phrase("give MPI_Buffer_attach room for every message that can be under way at "
                         "once, plus MPI_BSEND_OVERHEAD for each.");
    report(&finding);
}

static int refuse_for_lack_of_room(struct attached_buffer *buffer, uint64_t bytes)
{
    uint64_t held = (uint64_t)release_sent_messages(buffer);
    if (!buffer->is_attached)
        fail_describe("no buffer is attached");
    else if (held == 0)
        fail_describe("the message needs %s plus %d B of overhead, but the attached buffer has %s",
                      size_phrase(bytes).text, ATTACHED_HEADER_BYTES,
                      size_phrase((uint64_t)buffer->bytes).text);
    else
        fail_describe("the message needs %s plus %d B of overhead, but messages not yet received "
                      "hold %s of the attached buffer's %s",
                      size_phrase(bytes).text, ATTACHED_HEADER_BYTES, size_phrase(held).text,
                      size_phrase((uint64_t)buffer->bytes).text);
    fail_suggest("give MPI_Buffer_attach room for every message that can be under way at once, "
                 "plus MPI_BSEND_OVERHEAD for each.");
    return MPI_ERR_BUFFER;
}

static struct attached_buffer *lent_buffer(void)
{
    enum { LENT_BYTES = 1 << 30 }; /* address space, until it is used */
    if (!process->lent.is_attached)
        process->lent = (struct attached_buffer){
            .is_attached = true, .start = allocate_unset(LENT_BYTES), .bytes = LENT_BYTES};
    return &process->lent;
}

int attached_buffer_send(struct p2p_request *send)
{
    struct attached_buffer *buffer = send->borrows_room ? lent_buffer() : &process->attached;
    const struct transfer *original = &send->typed.transfer;
    if (!send->borrows_room)
        attached_refuse_if_lost();
    if (original->bytes > 0 && !original->scattered &&
        (uintptr_t)original->data - (uintptr_t)buffer->start < (uint64_t)buffer->bytes) {
        fail_describe("the data lies inside the attached buffer");
        fail_suggest("attach memory of its own: it belongs to MPI until it is detached.");
        return MPI_ERR_BUFFER;
    }
    int64_t needed = (int64_t)original->bytes + ATTACHED_HEADER_BYTES;
    struct buffered_message *message = reserve(buffer, needed);
    if (!message) {
        progress_poll();
        message = reserve(buffer, needed);
    }
    if (!message)
        return refuse_for_lack_of_room(buffer, original->bytes);
    warn_if_only_lucky(buffer);

    struct p2p_request *copy = message->send = p2p_request_copy(send);
    typed_transfer_move_to(&copy->typed, buffer->start + message->offset);
    copy->typed.transfer.done = false;
    request_activate(&copy->request, &p2p_class, copy->request.comm);
    copy->typed.transfer.knowledge = copy->request.knowledge;
    object_release(send->buffered_copy);
    send->buffered_copy = object_hold(copy);
    process->device->send(&copy->typed.transfer);
    return MPI_SUCCESS;
}

int attached_buffer_attach(void *start, int size)
{
    if (process->attached.is_attached)
        return fail(MPI_ERR_BUFFER, "a buffer is already attached; call MPI_Buffer_detach first");
    RETURN_IF_ERROR(check_bytes("buffer", start, size));
    process->attached =
        (struct attached_buffer){.is_attached = true, .start = start, .bytes = size};
    watch_room(&process->attached, 0, size > 0, 1); /* so that its loss is seen */
    call_trace((struct event){.kind = EVENT_ATTACH, .bytes = (uint64_t)size});
    return MPI_SUCCESS;
}

int attached_buffer_detach(void *address, int *size)
{
    struct attached_buffer *buffer = &process->attached;
    while (release_sent_messages(buffer) > 0) {
        int count = 0;
        for (struct buffered_message *message = buffer->messages; message;
             message = message->next, count++)
            request_mark_awaited(&message->send->request);
        progress_wait(count);
    }
    watch_room(buffer, 0, buffer->bytes > 0, -1);
    *(void **)address = buffer->start;
    *size = (int)buffer->bytes;
    *buffer = (struct attached_buffer){0};
    call_trace((struct event){.kind = EVENT_ATTACH});
    return MPI_SUCCESS;
}
