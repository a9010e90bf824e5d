#include "libmpi_sim/p2p/attached_buffer.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/hash.h"
#include "base/units.h"

/* MPI_BSEND_OVERHEAD is the ABI's upper bound. A message here takes what it would in MPICH. A
 * program that counts on that gets a warning, or only a note if Open MPI would have room too. */
enum { OPEN_MPI_OVERHEAD_BYTES = 128 };

static bool release_if_sent(struct attached_buffer *buffer, struct buffered_message **link)
{
    struct buffered_message *message = *link;
    if (!message || request_outstanding(&message->send->request) > 0)
        return false;
    *link = message->next;
    if (buffer->next_link == &message->next)
        buffer->next_link = link;
    buffer->message_count--;
    buffer->bytes_in_use -= message->bytes;
    verify_attached_room(buffer, message->offset, message->bytes, -1);
    request_deactivate(&message->send->request);
    object_release(message->send);
    free(message);
    return true;
}

/* Returns the bytes still in use. */
static int64_t release_sent_messages(struct attached_buffer *buffer)
{
    for (struct buffered_message **link = &buffer->messages; *link;)
        if (!release_if_sent(buffer, link))
            link = &(*link)->next;
    return buffer->bytes_in_use;
}

int64_t attached_buffer_bytes_in_use(void)
{
    int64_t bytes = 0;
    struct attached_buffer *buffer;
    LIST_FOREACH (buffer, &process->attached, link)
        bytes += release_sent_messages(buffer);
    return bytes;
}

struct attached_buffer *attached_buffer_of(const struct object *owner)
{
    struct attached_buffer *buffer = LIST_FIRST(&process->attached);
    while (buffer && buffer->owner != owner)
        buffer = LIST_NEXT(buffer, link);
    return buffer;
}

const char *attached_buffer_detacher(const struct attached_buffer *buffer)
{
    return !buffer->owner                       ? "MPI_Buffer_detach"
           : buffer->owner->kind == HANDLE_COMM ? "MPI_Comm_detach_buffer"
                                                : "MPI_Session_detach_buffer";
}

static struct buffered_message *reserve_from(struct attached_buffer *buffer,
                                             struct buffered_message **link, int64_t offset,
                                             int64_t bytes)
{
    for (; *link && (*link)->offset < offset + bytes; link = &(*link)->next)
        offset = (*link)->offset + (*link)->bytes;
    if (!buffer->is_automatic && offset + bytes > buffer->bytes)
        return NULL;
    struct buffered_message *message =
        allocate_unset(sizeof *message + (buffer->is_automatic ? (size_t)bytes : 0));
    *message = (struct buffered_message){*link, offset, bytes, NULL};
    verify_attached_room(buffer, offset, bytes, 1);
    buffer->next_offset = offset + bytes;
    buffer->next_link = &message->next;
    buffer->message_count++;
    buffer->bytes_in_use += bytes;
    return *link = message;
}

/* Goes round the buffer, as the standard's model implementation does. The oldest messages lie just
 * ahead, so only those are looked at until room runs short. */
static struct buffered_message *reserve(struct attached_buffer *buffer, int64_t bytes)
{
    while (buffer->messages &&
           release_if_sent(buffer, *buffer->next_link ? buffer->next_link : &buffer->messages))
        continue;
    if (buffer->is_automatic && buffer->message_count > buffer->sweep_at) {
        release_sent_messages(buffer);
        buffer->sweep_at = 2 * buffer->message_count;
    }
    struct buffered_message *message =
        buffer->messages ? reserve_from(buffer, buffer->next_link, buffer->next_offset, bytes)
                         : NULL;
    if (message)
        return message;
    release_sent_messages(buffer);
    return reserve_from(buffer, &buffer->messages, 0, bytes);
}

static int64_t bytes_with_overhead(const struct attached_buffer *buffer, int overhead_bytes)
{
    return buffer->bytes_in_use + buffer->message_count * (overhead_bytes - ATTACHED_HEADER_BYTES);
}

static bool overflows_with(struct attached_buffer *buffer, int overhead_bytes)
{
    if (bytes_with_overhead(buffer, overhead_bytes) > buffer->bytes)
        release_sent_messages(buffer);
    return bytes_with_overhead(buffer, overhead_bytes) > buffer->bytes;
}

static void warn_if_only_lucky(struct attached_buffer *buffer)
{
    if (buffer->is_too_tight || buffer->is_automatic)
        return;
    int most = process->other_abi ? process->other_abi->buffered_overhead : MPI_BSEND_OVERHEAD;
    buffer->is_too_tight = overflows_with(buffer, MIN(most, OPEN_MPI_OVERHEAD_BYTES));
    if (!buffer->is_too_tight && (buffer->is_unportable || !overflows_with(buffer, most)))
        return;
    buffer->is_unportable = true;
    struct finding_record finding = finding_here(
        FINDING_INVALID_ARGUMENT, buffer->is_too_tight ? SEVERITY_WARNING : SEVERITY_NOTE,
        phrase("the buffered messages may need %s, but the attached buffer has %s",
               size_phrase((uint64_t)bytes_with_overhead(buffer, most)).text,
               size_phrase((uint64_t)buffer->bytes).text));
    finding.why =
        buffer->is_too_tight
            ? phrase("they fit here, but a library may add %d B (MPI_BSEND_OVERHEAD) to each.",
                     most)
            : phrase("so much room is enough for Open MPI and MPICH, but is not portable: a "
                     "library may add %d B (MPI_BSEND_OVERHEAD) to each message.",
                     most);
    finding.fix = phrase("give MPI_Buffer_attach room for every message that can be under way at "
                         "once, plus MPI_BSEND_OVERHEAD for each.");
    if (finding_is_first(hash_pair(current_call->caller.word, buffer->is_too_tight)))
        report(&finding);
}

static int refuse_for_lack_of_room(struct attached_buffer *buffer, uint64_t bytes)
{
    uint64_t held = buffer ? (uint64_t)release_sent_messages(buffer) : 0;
    if (!buffer)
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

/* The communicator's own, or else its session's, or else the process's. */
static struct attached_buffer *buffer_for(const struct p2p_request *send)
{
    if (send->borrows_room && !process->lent)
        process->lent = allocate_copy(&(struct attached_buffer){.is_automatic = true}, 1,
                                      sizeof *process->lent);
    const struct comm *comm = send->request.comm;
    struct attached_buffer *buffer =
        send->borrows_room ? process->lent : attached_buffer_of(&comm->object);
    buffer = buffer ? buffer : attached_buffer_of(comm->group->session);
    return buffer ? buffer : attached_buffer_of(NULL);
}

int attached_buffer_send(struct p2p_request *send)
{
    struct attached_buffer *buffer = buffer_for(send);
    const struct transfer *original = &send->typed.transfer;
    if (!buffer)
        return refuse_for_lack_of_room(NULL, original->bytes);
    verify_attached_buffer(buffer);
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

    struct p2p_request *copy = message->send = p2p_request_copy(send);
    typed_transfer_move_to(&copy->typed,
                           buffer->is_automatic ? message->data : buffer->start + message->offset);
    copy->typed.transfer.done = false;
    request_activate(&copy->request, &p2p_class, copy->request.comm);
    copy->typed.transfer.vector_clock = verify_clock_of(&copy->request);
    object_release(send->buffered_copy);
    send->buffered_copy = object_hold(copy);
    warn_if_only_lucky(buffer);
    process->device->send(&copy->typed.transfer);
    if (!send->borrows_room)
        raise_tool_event(TOOL_EVENT_BUFFERED_SEND,
                         group_rank_of(send->request.comm->peers, original->process),
                         original->envelope.tag);
    return MPI_SUCCESS;
}

/* A trace has one gauge for all of a rank's buffers, and none if any is automatic. */
static void trace_change(enum attachment_change change)
{
    int64_t bytes = 0;
    bool is_unlimited = false;
    const struct attached_buffer *buffer;
    LIST_FOREACH (buffer, &process->attached, link) {
        bytes += buffer->bytes;
        is_unlimited |= buffer->is_automatic;
    }
    call_trace((struct event){
        .kind = EVENT_ATTACH, .bytes = is_unlimited ? 0 : (uint64_t)bytes, .detail = change});
}

/* MPI_Buffer_attach, MPI_Comm_attach_buffer, MPI_Session_attach_buffer */
int attached_buffer_attach(const struct object *owner, void *start, MPI_Count size)
{
    struct attached_buffer added = {owner, start == MPI_BUFFER_AUTOMATIC, .start = start};
    if (attached_buffer_of(owner))
        return fail(MPI_ERR_BUFFER, "a buffer is already attached; call %s first",
                    attached_buffer_detacher(&added));
    if (!added.is_automatic) {
        RETURN_IF_ERROR(check_count("size", size));
        RETURN_IF_ERROR(check_bytes("buffer", start, size));
        added.bytes = size;
    }
    bool is_first = LIST_EMPTY(&process->attached);
    struct attached_buffer *buffer = allocate_copy(&added, 1, sizeof added);
    LIST_INSERT_HEAD(&process->attached, buffer, link);
    verify_attached_room(buffer, 0, buffer->bytes > 0, 1); /* so that its loss is seen */
    trace_change(buffer->is_automatic ? ATTACHED_AUTOMATIC
                 : is_first           ? ATTACHED_ONLY_ONE
                                      : ATTACHED_ANOTHER);
    return MPI_SUCCESS;
}

/* MPI_Buffer_flush, MPI_Comm_flush_buffer, MPI_Session_flush_buffer */
int attached_buffer_flush(const struct object *owner)
{
    for (struct attached_buffer *buffer;
         (buffer = attached_buffer_of(owner)) && release_sent_messages(buffer) > 0;) {
        int count = 0;
        for (struct buffered_message *message = buffer->messages; message;
             message = message->next, count++)
            request_mark_awaited(&message->send->request);
        progress_wait(count);
    }
    return MPI_SUCCESS;
}

void attached_buffer_end(const struct object *owner)
{
    attached_buffer_flush(owner);
    struct attached_buffer *buffer = attached_buffer_of(owner);
    if (!buffer)
        return;
    verify_attached_room(buffer, 0, buffer->bytes > 0, -1);
    LIST_REMOVE(buffer, link);
    free(buffer);
    trace_change(LIST_EMPTY(&process->attached) ? ATTACHED_ONLY_ONE : DETACHED_ONE_OF_SEVERAL);
}

/* MPI_Buffer_detach, MPI_Comm_detach_buffer, MPI_Session_detach_buffer */
int attached_buffer_detach(const struct object *owner, void *address, struct numbers size)
{
    const struct attached_buffer *buffer = attached_buffer_of(owner);
    void *start = buffer ? buffer->start : NULL;
    int64_t bytes = buffer ? buffer->bytes : 0;
    attached_buffer_end(owner);
    *(void **)address = start;
    number_store(size, bytes);
    return MPI_SUCCESS;
}
