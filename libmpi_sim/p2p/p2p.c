/* The sends and receives. p2p.h explains their modes, matching and completion. */
#include "libmpi_sim/p2p/p2p.h"

#include <stdlib.h>

#include "libmpi_sim/p2p/attached_buffer.h"

/* A blocking call's request lives on the stack, and only what is needed of it is set. */
static inline int prepare(struct p2p_request *self, const char *name, const void *buffer,
                          MPI_Count count, struct datatype *type, int peer, int tag,
                          struct comm *comm)
{
    RETURN_IF_ERROR(peer == MPI_PROC_NULL ? check_address(name, buffer, count, type)
                                          : check_buffer(name, buffer, count, type));
    self->checksum = self->taken = 0;
    self->borrows_room = false;
    self->request.comm = comm;
    self->request.object.handles_out = 0;
    self->buffered_copy = NULL;
    self->is_null = peer == MPI_PROC_NULL;
    typed_transfer_init(&self->typed, stream_of(buffer, type), count * type->size);
    self->typed.transfer.is_hidden = comm->is_private;
    self->typed.transfer.envelope = (struct envelope){comm->context, peer, tag};
    self->typed.transfer.process = peer >= 0 ? group_process(comm->peers, peer) : ANY_RANK;
    return MPI_SUCCESS;
}

static inline int prepare_send(struct p2p_request *self, enum send_mode mode, const char *name,
                               const void *buffer, MPI_Count count, struct datatype *type, int dest,
                               int tag, struct comm *comm)
{
    RETURN_IF_ERROR(prepare(self, name, buffer, count, type, dest, tag, comm));
    struct transfer *transfer = &self->typed.transfer;
    transfer->is_send = true;
    transfer->mode = mode == SEND_STANDARD && !comm->is_private ? settings()->standard_mode : mode;
    self->borrows_room = mode != transfer->mode;
    transfer->envelope.source = comm->rank;
    typed_transfer_state_types(&self->typed);
    return MPI_SUCCESS;
}

int p2p_prepare(struct p2p_request *self, bool is_send, const char *name, const void *buffer,
                MPI_Count count, struct datatype *type, int peer, int tag, struct comm *comm)
{
    return is_send ? prepare_send(self, SEND_STANDARD, name, buffer, count, type, peer, tag, comm)
                   : prepare(self, name, buffer, count, type, peer, tag, comm);
}

/* Hands the operation to the device. A buffered send is complete once its data has been copied, and
 * one to or from MPI_PROC_NULL at once. */
static ALWAYS_INLINE int start(struct p2p_request *self, struct request *whole,
                               const struct call_site *caller)
{
    struct transfer *transfer = &self->typed.transfer;
    struct monitor monitor;
    bool is_buffered = transfer->mode == SEND_BUFFERED && !self->is_null;
    monitor_before_start(&monitor, self);
    transfer->caller = whole ? *caller : current_call->caller;
    transfer->done = self->is_null || is_buffered;
    transfer->cancelled = false;
    int error = is_buffered ? attached_buffer_send(self) : MPI_SUCCESS;
    if (error)
        return monitor_end(&monitor), error;
    if (whole) {
        verify_part_starts(whole, transfer);
    } else {
        request_activate(&self->request, &p2p_class, self->request.comm);
        verify_message_starts(self);
    }
    if (!transfer->done && transfer->is_send)
        process->device->send(transfer);
    else if (!transfer->done)
        process->device->receive(transfer, self->taken);
    monitor_after_start(&monitor, self);
    return MPI_SUCCESS;
}

int p2p_start(struct p2p_request *self)
{
    return start(self, NULL, NULL);
}

/* Only a send in buffered mode can fail, for lack of room, and a standard one never lacks it. */
void p2p_start_part(struct p2p_request *self, struct request *whole, struct call_site caller)
{
    start(self, whole, &caller);
}

/* A request that outlasts the call moves to the heap, and the program gets a handle on it. */
static int export_request(const struct p2p_request *prepared, enum start_time start_time,
                          MPI_Request *handle)
{
    struct p2p_request *self = p2p_request_copy(prepared);
    self->request.persistent = start_time == START_LATER;
    if (self->request.persistent) {
        *handle = object_export(self);
        return MPI_SUCCESS;
    }
    monitor_remember_data(self);
    int error = p2p_start(self);
    if (error)
        object_release(self);
    *handle = error ? MPI_REQUEST_NULL : request_export(&self->request);
    return error;
}

/* MPI_Send, MPI_Ssend, MPI_Bsend, MPI_Rsend */
int p2p_send(enum send_mode mode, const void *buffer, MPI_Count count, struct datatype *type,
             int dest, int tag, struct comm *comm)
{
    struct p2p_request send;
    RETURN_IF_ERROR(prepare_send(&send, mode, "buf", buffer, count, type, dest, tag, comm));
    RETURN_IF_ERROR(p2p_start(&send));
    int error = request_finish(&send.request, NULL);
    object_release(send.buffered_copy);
    return error;
}

/* MPI_Isend, MPI_Issend, MPI_Ibsend, MPI_Irsend, MPI_Send_init, MPI_Ssend_init, MPI_Bsend_init,
 * MPI_Rsend_init */
int p2p_send_request(enum start_time start_time, enum send_mode mode, const void *buffer,
                     MPI_Count count, struct datatype *type, int dest, int tag, struct comm *comm,
                     MPI_Request *handle)
{
    struct p2p_request send;
    RETURN_IF_ERROR(prepare_send(&send, mode, "buf", buffer, count, type, dest, tag, comm));
    return export_request(&send, start_time, handle);
}

/* MPI_Recv */
int p2p_receive(void *buffer, MPI_Count count, struct datatype *type, int source, int tag,
                struct comm *comm, MPI_Status *status)
{
    struct p2p_request receive;
    RETURN_IF_ERROR(prepare(&receive, "buf", buffer, count, type, source, tag, comm));
    RETURN_IF_ERROR(p2p_start(&receive));
    /* As request_finish, but with nothing indirect between the message's arrival and the return. */
    request_mark_awaited(&receive.request);
    while (!receive.typed.transfer.done)
        progress_wait(1);
    request_deactivate(&receive.request);
    return p2p_conclude(&receive.request, status);
}

/* MPI_Irecv, MPI_Recv_init */
int p2p_receive_request(enum start_time start_time, void *buffer, MPI_Count count,
                        struct datatype *type, int source, int tag, struct comm *comm,
                        MPI_Request *handle)
{
    struct p2p_request receive;
    RETURN_IF_ERROR(prepare(&receive, "buf", buffer, count, type, source, tag, comm));
    return export_request(&receive, start_time, handle);
}

/* MPI_Imrecv */
int p2p_receive_taken_request(void *buffer, MPI_Count count, struct datatype *type,
                              MPI_Message *handle, MPI_Request *request)
{
    if (*handle == MPI_MESSAGE_NO_PROC) {
        *handle = MPI_MESSAGE_NULL;
        return p2p_receive_request(START_NOW, buffer, count, type, MPI_PROC_NULL, 0, process->self,
                                   request);
    }
    struct taken_message *message = object_find(*handle, HANDLE_MESSAGE);
    if (!message)
        return fail(MPI_ERR_REQUEST,
                    "message does not come from MPI_Mprobe, or was received already");
    struct p2p_request receive;
    struct envelope envelope = message->arrival.envelope;
    current_call->error_target = &message->comm->object;
    RETURN_IF_ERROR(prepare(&receive, "buf", buffer, count, type, envelope.source, envelope.tag,
                            message->comm));
    receive.taken = message->arrival.taken;
    int error = export_request(&receive, START_NOW, request);
    object_revoke(message);
    *handle = MPI_MESSAGE_NULL;
    /* Other libraries copy a rank's own message at once, and their programs rely on it. */
    if (!error && process->other_abi && receive.typed.transfer.process == process->host.rank)
        while (request_outstanding(request_if_active(*request)) > 0)
            progress_wait(1);
    return error;
}

/* MPI_Mrecv */
int p2p_receive_taken(void *buffer, MPI_Count count, struct datatype *type, MPI_Message *handle,
                      MPI_Status *status)
{
    MPI_Request request;
    RETURN_IF_ERROR(p2p_receive_taken_request(buffer, count, type, handle, &request));
    return completion_wait(&request, status);
}

/* Both are started before either is waited for, so a ring of these cannot deadlock. */
static int exchange(struct p2p_request *send, struct p2p_request *receive, MPI_Status *status)
{
    p2p_start(receive);
    p2p_start(send);
    request_mark_awaited(&send->request);
    request_mark_awaited(&receive->request);
    for (int left; (left = !send->typed.transfer.done + !receive->typed.transfer.done) > 0;)
        progress_wait(left);
    request_deactivate(&send->request);
    return request_finish(&receive->request, status);
}

int p2p_check_apart(const struct p2p_request *send, const struct p2p_request *receive)
{
    if (send->is_null || receive->is_null ||
        !streams_overlap(send->typed.stream, (MPI_Count)send->typed.transfer.bytes,
                         receive->typed.stream, (MPI_Count)receive->typed.transfer.bytes))
        return MPI_SUCCESS;
    return refuse_overlap(send->typed.stream, receive->typed.stream,
                          phrase("use two buffers, or MPI_Sendrecv_replace."));
}

/* MPI_Sendrecv */
int p2p_exchange(const void *send_buffer, MPI_Count send_count, struct datatype *send_type,
                 int dest, int send_tag, void *receive_buffer, MPI_Count receive_count,
                 struct datatype *receive_type, int source, int receive_tag, struct comm *comm,
                 MPI_Status *status)
{
    struct p2p_request send, receive;
    RETURN_IF_ERROR(prepare_send(&send, SEND_STANDARD, "sendbuf", send_buffer, send_count,
                                 send_type, dest, send_tag, comm));
    RETURN_IF_ERROR(prepare(&receive, "recvbuf", receive_buffer, receive_count, receive_type,
                            source, receive_tag, comm));
    RETURN_IF_ERROR(p2p_check_apart(&send, &receive));
    return exchange(&send, &receive, status);
}

/* MPI_Sendrecv_replace */
int p2p_exchange_in_place(void *buffer, MPI_Count count, struct datatype *type, int dest,
                          int send_tag, int source, int receive_tag, struct comm *comm,
                          MPI_Status *status)
{
    struct p2p_request send, receive;
    RETURN_IF_ERROR(
        prepare_send(&send, SEND_STANDARD, "buf", buffer, count, type, dest, send_tag, comm));
    RETURN_IF_ERROR(prepare(&receive, "buf", buffer, count, type, source, receive_tag, comm));
    void *saved = allocate(send.typed.transfer.bytes, 1);
    typed_transfer_move_to(&send.typed, saved);
    int error = exchange(&send, &receive, status);
    free(saved);
    return error;
}
