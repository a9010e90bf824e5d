#include "libmpi_sim/coll/executor.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/hash.h"
#include "libmpi_sim/coll/early_send.h"
#include "libmpi_sim/coll/workspace.h"
#include "libmpi_sim/p2p/status.h"

/* The low bits of a tag. */
enum { TAG_OTHER_CHANNEL = 1, TAG_OTHER_GROUP = 2 };
enum { MOST_RECORDED_FREES = 1024 };

struct collective_request {
    struct request request;
    struct plan *plan;
    struct workspace *workspace;
    struct call_site made_at;
    uint64_t sequence; /* its place among the collective calls on its communicator */
    uint64_t starts;   /* of a persistent one; else 0 */
    int next_step, transfers_started, transfers_finished;
    int receives_awaited; /* since the last send */

    bool is_advancing; /* a user's operation may itself call MPI */
    struct finding_record *failure;
};

static inline struct stream stream_at(const struct collective_request *self, struct region region)
{
    if (region.buffer != BUFFER_SCRATCH && region.bytes > 0)
        return plan_stream(self->plan, region);
    return (struct stream){(uintptr_t)self->workspace->scratch, process->byte,
                           region.buffer == BUFFER_SCRATCH ? region.offset : 0};
}

/* Of a send or a receive. Also gives the process on the other side. */
static struct envelope step_envelope(const struct comm *comm, const struct step *step,
                                     uint64_t sequence, int32_t *other)
{
    bool is_remote = step->peer >= comm->group->size;
    int peer = is_remote ? step->peer - comm->group->size : step->peer;
    uint64_t tag = sequence << TAG_SEQUENCE_SHIFT | (is_remote ? TAG_OTHER_GROUP : 0) |
                   (step->channel ? TAG_OTHER_CHANNEL : 0);
    *other = group_process(is_remote ? comm->peers : comm->group, peer);
    return (struct envelope){comm->context + 1, step->kind == STEP_SEND ? comm->rank : peer,
                             (int32_t)(tag & LARGEST_TAG)};
}

/* Where each pair of ranks has its own amount, only their messages can show that types differ. */
static bool compares_types(const struct collective_request *self, struct stream stream)
{
    return !self->plan->agreed_type && stream.base != (uintptr_t)self->workspace->scratch &&
           stream.type->size > 0 && stream.offset % stream.type->size == 0;
}

static const struct step *step_at(const struct collective_request *self, int index)
{
    return &self->workspace->schedule.steps[index];
}

static enum step_kind kind_of(void *walker, int index)
{
    return step_at(walker, index)->kind;
}

static int start_transfer(void *walker, int index)
{
    struct collective_request *self = walker;
    const struct step *step = step_at(self, index);
    const struct comm *comm = self->plan->comm;
    bool is_send = step->kind == STEP_SEND;
    struct early_send *early =
        is_send && index == 0 && self->plan->call.collective == COLLECTIVE_BCAST
            ? early_send_of(comm, self->sequence)
            : NULL;
    if (early && early->has_left)
        return 0;
    struct region region = is_send ? step->from : step->to;
    struct stream stream = stream_at(self, region);
    int32_t other;
    struct envelope envelope = step_envelope(comm, step, self->sequence, &other);
    if (is_send && datatype_is_contiguous(stream.type) &&
        send_at_once(envelope.context, envelope.source, envelope.tag, other, stream_address(stream),
                     (uint64_t)region.bytes)) {
        if (early && region.buffer != BUFFER_SCRATCH && region.bytes > 0) {
            early->data = stream_address(stream);
            early->bytes = (uint64_t)region.bytes;
            early->process = other;
            early->tag_flags = envelope.tag % (1 << TAG_SEQUENCE_SHIFT);
        }
        return 0;
    }

    struct typed_transfer *typed = &self->workspace->transfers[self->transfers_started++];
    struct transfer *transfer = &typed->transfer;
    typed_transfer_init(typed, stream, region.bytes);
    transfer->envelope = envelope;
    transfer->process = other;
    transfer->is_send = is_send;
    transfer->is_hidden = comm->is_private;
    transfer->caller = self->made_at;
    transfer->vector_clock = verify_clock_of(&self->request);
    if (is_send) {
        if (compares_types(self, stream))
            typed_transfer_state_types(typed);
        transfer->receives_awaited = (uint8_t)MIN(self->receives_awaited, UINT8_MAX);
        self->receives_awaited -= transfer->receives_awaited;
        process->device->send(transfer);
    } else {
        process->device->receive(transfer, 0);
    }
    return 0;
}

static RARELY void note_wrong_length(struct collective_request *self,
                                     const struct transfer *receive)
{
    bool is_too_long = receive->arrival.bytes > receive->bytes;
    struct finding_record finding =
        agreement_wrong_length(receive, is_too_long ? SEVERITY_ERROR : SEVERITY_WARNING);
    if (is_too_long && !self->failure)
        self->failure = allocate_copy(&finding, 1, sizeof finding);
    else if (!is_too_long && !self->plan->agreed_type && finding_is_new(finding.kind))
        report(&finding);
}

static int unfinished_in_round(void *walker)
{
    struct collective_request *self = walker;
    const struct typed_transfer *transfers = self->workspace->transfers;
    for (; self->transfers_finished < self->transfers_started; self->transfers_finished++) {
        const struct typed_transfer *typed = &transfers[self->transfers_finished];
        if (!typed->transfer.done)
            break;
        self->receives_awaited += !typed->transfer.is_send;
        if (typed->transfer.is_send)
            continue;
        if (typed->transfer.arrival.bytes != typed->transfer.bytes)
            note_wrong_length(self, &typed->transfer);
        else if (compares_types(self, typed->stream) && !typed_transfer_types_agree(typed))
            agreement_report_other_types(typed);
    }
    int unfinished = 0;
    for (int i = self->transfers_finished; i < self->transfers_started; i++)
        unfinished += !transfers[i].transfer.done;
    if (unfinished == 0)
        self->transfers_started = self->transfers_finished = 0;
    return unfinished;
}

static OUT_OF_LINE void repeat_copy(const struct step *step, struct stream from, struct stream to)
{
    for (int left = step->repeats; left > 0; left--) {
        from.offset += step->from_step * step->from.bytes;
        to.offset += step->to_step * step->from.bytes;
        stream_copy(from, to, step->from.bytes);
    }
}

static void work_locally(void *walker, int index)
{
    struct collective_request *self = walker;
    const struct step *step = step_at(self, index);
    if (step->kind == STEP_COPY) {
        struct stream from = stream_at(self, step->from), to = stream_at(self, step->to);
        stream_copy(from, to, step->from.bytes);
        if (step->repeats > 0)
            repeat_copy(step, from, to);
        process->device->spend((uint64_t)step_bytes(step));
    } else {
        op_apply(self->plan->op, self->plan->sides[BUFFER_SEND].whole.type,
                 stream_at(self, step->from), stream_at(self, step->to), step->from.bytes);
    }
}

static uint64_t number_of(const struct collective_request *self)
{
    return self->starts ? hash_pair(self->sequence, self->starts) : self->sequence;
}

static int advance(struct request *request)
{
    struct collective_request *self = (struct collective_request *)request;
    if (!self->workspace || self->is_advancing)
        return self->is_advancing ? 1 : verify_collective_must_wait(request);
    self->is_advancing = true;
    int unfinished = schedule_walk(
        (struct step_actions){kind_of, start_transfer, work_locally, unfinished_in_round}, self,
        &self->next_step, self->workspace->schedule.count);
    self->is_advancing = false;
    if (unfinished > 0)
        return unfinished;
    workspace_return(self->workspace);
    self->workspace = NULL;
    if (self->request.is_sampled)
        plan_trace_result(self->plan, number_of(self));
    return verify_collective_must_wait(request);
}

static int conclude(struct request *request, MPI_Status *status)
{
    struct collective_request *self = (struct collective_request *)request;
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    if (!self->failure)
        return MPI_SUCCESS;
    free(current_call->failure);
    current_call->failure = self->failure;
    self->failure = NULL;
    return MPI_ERR_TRUNCATE;
}

static void describe(struct request *request, struct operation_record record)
{
    const struct collective_request *self = (struct collective_request *)request;
    record.kind = OPERATION_COLLECTIVE;
    record.id = self->sequence;
    record.starts = self->starts;
    record.caller = self->made_at;
    for (int i = self->transfers_finished; i < self->transfers_started; i++)
        transfer_describe(&self->workspace->transfers[i].transfer, record);
    record.envelope.context = self->plan->comm->context + 1;
    if (!self->workspace && verify_collective_is_held(request))
        process_record(RECORD_OPERATION, &record, sizeof record);
}

static int start_again(struct request *request);

static const struct request_class collective_class = {
    .start = start_again, .outstanding = advance, .conclude = conclude, .describe = describe};

static void record_starts(const struct collective_request *self)
{
    struct operation_record record = {.rank = process->host.rank,
                                      .peer = ANY_RANK,
                                      .kind = OPERATION_PERSISTENT,
                                      .envelope.context = self->plan->comm->context + 1,
                                      .id = self->sequence,
                                      .starts = self->starts,
                                      .caller = self->made_at};
    process_record(RECORD_OPERATION, &record, sizeof record);
}

void executor_record_starts(void)
{
    for (uint32_t index = 0; index < process->handles.capacity; index++) {
        const struct request *request = (struct request *)process->handles.slots[index].object;
        if (request && request->object.kind == HANDLE_REQUEST && request->persistent &&
            request->class == &collective_class)
            record_starts((const struct collective_request *)request);
    }
}

void plan_discard(struct plan *plan)
{
    for (struct side *side = plan->sides; side < plan->sides + BUFFER_SCRATCH; side++) {
        for (int i = 0; i < side->listed_count; i++)
            object_release(side->listed[i].type);
        object_release(side->whole.type);
        if (side->listed)
            free(side->listed);
    }
    if (plan->call.send.listed_bytes || plan->call.receive.listed_bytes) {
        free((void *)plan->call.send.listed_bytes);
        free((void *)plan->call.receive.listed_bytes);
    }
}

static void destroy(struct object *object)
{
    struct collective_request *self = (struct collective_request *)object;
    /* Another rank may yet wait for a start that never came. A long run must not fill the journal.
     */
    if (self->request.persistent &&
        (verify_is_on() || process->persistent_collectives_recorded < MOST_RECORDED_FREES)) {
        process->persistent_collectives_recorded++;
        record_starts(self);
    }
    plan_discard(self->plan);
    object_release(self->plan->op);
    object_release(self->plan->comm);
    free(self->plan);
    free(self->failure);
}

static void take_plan(struct collective_request *self, struct plan *plan)
{
    self->plan = plan;
    self->made_at = current_call->caller;
    self->sequence = comm_count_collective(plan->comm);
    self->starts = 0;
}

static void begin(struct collective_request *self)
{
    struct plan *plan = self->plan;
    self->workspace = workspace_for(&plan->call);
    self->next_step = self->transfers_started = self->transfers_finished = 0;
    self->receives_awaited = 0;
    self->is_advancing = false;
    self->failure = NULL;
    request_activate(&self->request, &collective_class, plan->comm);
    self->request.is_sampled =
        current_call->entry && plan_trace_start(plan, self->sequence, number_of(self));
    verify_collective_starts(&self->request, plan, number_of(self));
    advance(&self->request);
}

/* Every start uses the same tag. Messages between two ranks keep their order, so the starts of one
 * request cannot mix, and ranks may start different requests in different orders. */
static int start_again(struct request *request)
{
    struct collective_request *self = (struct collective_request *)request;
    self->starts++;
    free(self->failure);
    begin(self);
    request_run_in_background(request);
    return MPI_SUCCESS;
}

/* Making the request is itself a collective call, so in a check it may wait for every rank. */
static MPI_Request keep_for_later(struct collective_request *self)
{
    request_activate(&self->request, &collective_class, self->plan->comm);
    verify_collective_starts(&self->request, NULL, self->sequence);
    agreement_check(self->plan, self->sequence);
    request_finish(&self->request, NULL);
    self->request.persistent = true;
    return object_export(self);
}

static MPI_Request make_request(const struct plan *plan)
{
    struct collective_request *self = object_create(HANDLE_REQUEST, sizeof *self, destroy);
    object_hold(plan->comm);
    object_hold(plan->op);
    take_plan(self, allocate_copy(plan, 1, sizeof *plan));
    /* The library's own collectives, which may move on meanwhile, have no handle to their comm. */
    if (current_call->flags & CALL_PERSISTS && plan->comm->object.handles_out > 0)
        return keep_for_later(self);
    begin(self);
    agreement_check(self->plan, self->sequence);
    request_run_in_background(&self->request);
    return request_export(&self->request);
}

static void note_needed_next(const struct collective_request *self)
{
    const struct workspace *space = self->workspace;
    if (!space || !settings()->is_light)
        return;
    const struct step *steps = step_at(self, self->next_step);
    const void *const needed[MOST_NEEDED_NEXT] = {space->transfers,
                                                  space->transfers + 1,
                                                  steps,
                                                  steps + 3,
                                                  space,
                                                  &self->plan->comm->context,
                                                  &self->plan->comm->group->size,
                                                  space->scratch,
                                                  &self->request.link,
                                                  self->plan->sides};
    memcpy((void *)this_thread()->needed_next, (const void *)needed, sizeof needed);
}

int executor_run(struct plan *plan, MPI_Request *request)
{
    if (request) {
        *request = make_request(plan);
        return MPI_SUCCESS;
    }
    struct collective_request self;
    self.request.object.handles_out = 0;
    take_plan(&self, plan);
    /* The first messages leave before the comparison, which then costs no waiting time. */
    begin(&self);
    agreement_check(plan, self.sequence);
    request_mark_awaited(&self.request);
    for (int transfers; (transfers = advance(&self.request)) > 0;) {
        note_needed_next(&self);
        progress_wait(transfers);
    }
    if (settings()->is_light)
        this_thread()->needed_next[0] = NULL;
    request_deactivate(&self.request);
    plan_discard(plan);
    return conclude(&self.request, NULL);
}
