/* Transfers at their origin. Its buffers are read and filled as late as MPI allows. */
#include "libmpi_sim/rma/access.h"

#include "libmpi_sim/datatype/sampling.h"
#include "libmpi_sim/p2p/status.h"
#include "libmpi_sim/rma/verify_windows.h"

#include <stdlib.h>
#include <string.h>

/* Bounds the memory of a long epoch. */
enum { MOST_BETWEEN_FLUSHES = 4096 };

/* Keeps a transfer's number apart from those of messages. */
#define ONE_SIDED_ID (UINT64_C(1) << 63)

struct access {
    struct request request;
    STAILQ_ENTRY(access) link;
    struct window *window;
    struct access_call call;
    struct control_message control;
    struct stretch_list stretches;
    struct typed_transfer reply;
    bool is_sent, is_complete, is_sampled;
    uint32_t issued_at;
    MPI_Win window_handle; /* the request may outlive the window */
};

static void destroy(struct object *object)
{
    struct access *self = (struct access *)object;
    object_release(self->call.source.type);
    object_release(self->call.result.type);
    free(self->stretches.items);
}

static void complete(struct access *self)
{
    self->is_complete = true;
    object_release(self);
}

static void sample_origin(const struct access *self, enum sample_role role,
                          struct typed_memory memory, int source)
{
    if (self->is_sampled && bytes_in(memory) > 0)
        sample_whole(role, self->control.id, stream_of(memory.start, memory.type), bytes_in(memory),
                     source);
}

static void send(struct access *self)
{
    const struct access_call *call = &self->call;
    struct member_state *member = window_member(self->window, call->rank);
    struct packet *packet = packet_new(call->rank, self->control);
    size_t layout_bytes = (size_t)self->stretches.count * sizeof(struct stretch);
    MPI_Count bytes = bytes_in(call->source);
    memcpy(packet->body, self->stretches.items, layout_bytes);
    if (bytes > 0)
        stream_pack(stream_of(call->source.start, call->source.type), packet->body + layout_bytes,
                    bytes);
    sample_origin(self, SAMPLE_SENT, call->source, process->host.rank);
    if (call->compare)
        memcpy(packet->body + layout_bytes + bytes, call->compare, (size_t)bytes);
    if (call->result.type) {
        typed_transfer_init(&self->reply, stream_of(call->result.start, call->result.type),
                            self->control.bytes);
        window_transfer(self->window, &self->reply.transfer, call->rank, self->control.tag + 1);
        STAILQ_INSERT_TAIL(&member->fetching, self, link);
    }
    member->needs_flush |= !call->result.type || self->window->flavor == MPI_WIN_FLAVOR_DYNAMIC;
    self->is_sent = true;
    packet_send(self->window, packet);
    if (!call->result.type)
        complete(self);
}

void access_send_all(struct window *window, int rank)
{
    struct access_list *unsent = &window_member(window, rank)->unsent;
    for (struct access *self; (self = STAILQ_FIRST(unsent));) {
        STAILQ_REMOVE_HEAD(unsent, link);
        send(self);
    }
}

bool access_is_fetching(struct window *window, int rank)
{
    struct access_list *fetching = &window_member(window, rank)->fetching;
    for (struct access *self; (self = STAILQ_FIRST(fetching)); complete(self)) {
        const struct control_message *control = &self->control;
        if (!self->reply.transfer.done)
            return true;
        STAILQ_REMOVE_HEAD(fetching, link);
        if (self->reply.transfer.arrival.bytes == 0)
            continue;
        sample_origin(self, SAMPLE_AFTER, self->call.result,
                      group_process(window->comm->group, rank));
        window_trace(window, rank,
                     (struct event){.kind = EVENT_LAND,
                                    .detail = LANDING_AT_ORIGIN,
                                    .site = control->caller.return_address,
                                    .function = control->caller.function,
                                    .message = control->id,
                                    .bytes = (uint64_t)control->bytes});
    }
    return false;
}

static int outstanding(struct request *request)
{
    struct access *self = (struct access *)request;
    if (!self->is_complete && !self->is_sent) {
        access_send_all(self->window, self->call.rank);
        progress_advance();
    }
    if (!self->is_complete)
        access_is_fetching(self->window, self->call.rank);
    return !self->is_complete;
}

static int conclude(struct request *request, MPI_Status *status)
{
    const struct access *self = (struct access *)request;
    if (self->issued_at && object_find(self->window_handle, HANDLE_WINDOW))
        verify_access_request_complete(self->window, self->call.rank, self->issued_at);
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, (uint64_t)self->control.bytes);
    return MPI_SUCCESS;
}

static const struct request_class access_class = {NULL, outstanding, conclude, NULL, NULL, NULL};

static int enqueue(struct access *self)
{
    struct window *window = self->window;
    int rank = self->call.rank;
    struct member_state *member = window_member(window, rank);
    uint64_t serial = ++process->one_sided_serial;
    /* A controlled atomic operation has had its place in the order, and must keep it. A
     * prompt one on the rank's own window takes its place now. */
    bool has_place = self->call.kind != CONTROL_PUT && self->call.kind != CONTROL_GET &&
                     (verify_is_on() || (rank == window->comm->rank && access_is_prompt()));
    bool is_late =
        window->is_internal || (!has_place && process->device->choose(CHOICE_LANDING, 2) == 0);
    self->control.id = ONE_SIDED_ID | serial << SOURCE_BITS | (uint64_t)process->host.rank;
    self->control.tag = 1 + 2 * (int32_t)(serial % (LARGEST_TAG / 2));
    self->control.may_wait = is_late && !member->lock;
    self->control.is_fenced = !member->lock && !window->is_started;
    const struct datatype *element = self->call.target.type->element
                                         ? datatype_of_element(self->call.target.type->element)
                                         : NULL;
    self->is_sampled = !window->is_internal && sampling_is_due();
    sample_origin(self, SAMPLE_BEFORE, self->call.result, SOURCE_NONE);
    object_hold(self);
    STAILQ_INSERT_TAIL(&member->unsent, self, link);
    window_trace(window, rank,
                 (struct event){.kind = EVENT_ISSUE,
                                .site = self->control.caller.return_address,
                                .function = self->control.caller.function,
                                .message = self->control.id,
                                .receive = (uint64_t)self->stretches.items->offset,
                                .bytes = (uint64_t)self->control.bytes,
                                .mode = cell_class_of(element),
                                .protocol = element ? (uint8_t)element->size : 1,
                                .detail = self->call.result.type != NULL});
    if (!is_late) {
        access_send_all(window, rank);
        progress_advance();
    }
    /* Other libraries have the result by now, and mpi4py's tests free its buffer. */
    if (has_place && process->other_abi && !verify_is_on() && !is_late && !window->is_started)
        window_await(window, AWAIT_FETCHES, rank, rank + 1);
    if (++member->since_flush < MOST_BETWEEN_FLUSHES)
        return MPI_SUCCESS;
    window_send_through(window, rank, CONTROL_FLUSH);
    return window_await_answers(window, rank, rank + 1);
}

static int issue(struct window *window, struct access_call call, MPI_Request *request)
{
    RETURN_IF_ERROR(epoch_check_covers(window, call.rank, request != NULL));
    epoch_lock_if_put_off(window, call.rank);
    struct access *self = object_create(HANDLE_REQUEST, sizeof *self, destroy);
    self->window = window;
    self->call = call;
    object_hold(call.source.type);
    object_hold(call.result.type);
    int error = call.rank == MPI_PROC_NULL
                    ? MPI_SUCCESS
                    : access_describe(window, &call, &self->control, &self->stretches);
    self->is_complete = error || self->control.bytes == 0;
    if (!self->is_complete && window->fence_is_open)
        window->unfenced_transfer = current_call->caller;
    if (!self->is_complete) {
        verify_access_issued(window, &call, self->control.unit, &self->stretches,
                             request ? &self->request : NULL);
        self->issued_at = window_member(window, call.rank)->last_issued_at;
        self->window_handle = window->object.handle;
        error = enqueue(self);
    }
    if (request && !error) {
        request_activate(&self->request, &access_class, NULL);
        *request = request_export(&self->request);
    } else {
        object_release(self);
    }
    return error;
}

/* MPI_Put, MPI_Rput */
int access_put(const void *buffer, MPI_Count count, struct datatype *type, int rank,
               MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
               struct window *window, MPI_Request *request)
{
    return access_accumulate(buffer, count, type, rank, displacement, target_count, target_type,
                             NULL, window, request);
}

/* MPI_Get, MPI_Rget */
int access_get(void *buffer, MPI_Count count, struct datatype *type, int rank,
               MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
               struct window *window, MPI_Request *request)
{
    return issue(window,
                 (struct access_call){CONTROL_GET, .result = {buffer, count, type},
                                      .target = {NULL, target_count, target_type}, .rank = rank,
                                      .displacement = displacement},
                 request);
}

/* MPI_Accumulate, MPI_Raccumulate */
int access_accumulate(const void *buffer, MPI_Count count, struct datatype *type, int rank,
                      MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
                      struct op *op, struct window *window, MPI_Request *request)
{
    return issue(window,
                 (struct access_call){op ? CONTROL_ACCUMULATE : CONTROL_PUT,
                                      .source = {buffer, count, type},
                                      .target = {NULL, target_count, target_type}, .rank = rank,
                                      .displacement = displacement, .op = op},
                 request);
}

/* MPI_Get_accumulate, MPI_Rget_accumulate */
int access_get_accumulate(const void *buffer, MPI_Count count, MPI_Datatype type, void *result,
                          MPI_Count result_count, struct datatype *result_type, int rank,
                          MPI_Aint displacement, MPI_Count target_count,
                          struct datatype *target_type, struct op *op, struct window *window,
                          MPI_Request *request)
{
    struct typed_memory source = {buffer, count, NULL};
    if (op->object.handle != MPI_NO_OP) {
        RETURN_IF_ERROR(check_count("origin_count", count));
        RETURN_IF_ERROR(check_datatype("origin_datatype", type, &source.type));
    }
    return issue(window,
                 (struct access_call){CONTROL_FETCH, source,
                                      .result = {result, result_count, result_type},
                                      .target = {NULL, target_count, target_type}, .rank = rank,
                                      .displacement = displacement, .op = op},
                 request);
}

static int check_single_element(const struct datatype *type)
{
    return datatype_is_predefined(type) && type->size > 0 && type->number
               ? MPI_SUCCESS
               : fail(MPI_ERR_TYPE, "datatype must be a predefined one");
}

/* MPI_Fetch_and_op */
int access_fetch_and_op(const void *buffer, void *result, struct datatype *type, int rank,
                        MPI_Aint displacement, struct op *op, struct window *window)
{
    RETURN_IF_ERROR(check_single_element(type));
    return access_get_accumulate(buffer, 1, type->object.handle, result, 1, type, rank,
                                 displacement, 1, type, op, window, NULL);
}

/* MPI_Compare_and_swap */
int access_compare_and_swap(const void *buffer, const void *compare, void *result,
                            struct datatype *type, int rank, MPI_Aint displacement,
                            struct window *window)
{
    RETURN_IF_ERROR(check_single_element(type));
    RETURN_IF_ERROR(check_buffer("compare_addr", compare, rank != MPI_PROC_NULL, type));
    return issue(window,
                 (struct access_call){CONTROL_SWAP, .source = {buffer, 1, type},
                                      .result = {result, 1, type}, .target = {NULL, 1, type},
                                      .compare = compare, .rank = rank,
                                      .displacement = displacement},
                 NULL);
}
