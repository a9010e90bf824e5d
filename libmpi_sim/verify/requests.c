/* What each request will prove when it completes: its vector clock, and that its buffer is free. */
#include "libmpi_sim/verify/threads.h"

#include <stdlib.h>
#include <string.h>

static OUT_OF_LINE void follow(struct request *request)
{
    size_t clock_bytes = (size_t)explorer()->width * sizeof(uint32_t);
    struct verified_request *verified = request->verified =
        allocate(1, sizeof *verified + clock_bytes);
    verified->option =
        ++*own_tick() * (uint32_t)(explorer()->thread_room + 1) + (uint32_t)own_slot();
    verified->barrier.done = true;
    verifier()->messages_begun += request->comm && !request->comm->is_private;
    memcpy(verified->clock, explorer()->clock, clock_bytes);
    claims_hand_over(request, NULL);
}

void verify_request_starts(struct request *request)
{
    if (verifier())
        follow(request);
}

uint32_t *verify_clock_of(const struct request *request)
{
    return request->verified ? request->verified->clock : NULL;
}

static OUT_OF_LINE void follow_message(struct p2p_request *self)
{
    struct transfer *transfer = &self->typed.transfer;
    struct verified_request *verified = self->request.verified;
    if (!self->is_null &&
        (transfer->scattered || transfer->data == stream_address(self->typed.stream)))
        verify_claim(self->typed.stream, (MPI_Count)transfer->bytes,
                     transfer->is_send ? USE_READ : USE_WRITE);
    claims_hand_over(&self->request, NULL);
    if (!self->is_null && !transfer->is_send && !transfer->is_hidden)
        thread_probes_note_receive(transfer->envelope);
    transfer->vector_clock = verified->clock;
    verified->is_known_complete = self->is_null;
    verified->optional_wait =
        transfer->is_send && transfer->mode == SEND_STANDARD ? transfer : NULL;
}

void verify_message_starts(struct p2p_request *self)
{
    if (self->request.verified)
        follow_message(self);
}

void verify_request_advances(struct request *request)
{
    if (!request->verified)
        return;
    ++*own_tick();
    clock_join(request->verified->clock, explorer()->clock, explorer()->width);
}

void verify_part_starts(struct request *whole, struct transfer *part)
{
    verify_request_advances(whole);
    if (whole->verified)
        part->vector_clock = whole->verified->clock;
}

void verify_only_send_is_left(struct request *whole, struct transfer *send)
{
    if (!whole->verified || send->mode != SEND_STANDARD)
        return;
    whole->verified->optional_wait = send;
    if (whole->awaited)
        verify_request_awaited(whole);
}

void verify_claim_for(const void *owner, struct stream stream, MPI_Count bytes, enum use use)
{
    if (!verifier())
        return;
    verify_claim(stream, bytes, use);
    claims_hand_over(owner, NULL);
}

void verify_claim_ends(const void *owner)
{
    if (!verifier())
        return;
    threads_follow_earlier(owner);
    claims_end(owner);
    threads_precede_later(owner);
}

void verify_received(const struct transfer *receive)
{
    if (verifier() && receive->arrival.decision)
        explorer()->observe(receive);
}

bool request_may_end_early(const struct request *request)
{
    const struct verified_request *verified = request->verified;
    return verified && verified->optional_wait && !verified->optional_wait->done;
}

void verify_request_will_be_awaited(const struct request *request)
{
    if (request->verified && thread_checks())
        thread_calls_check_awaited(request);
}

void verify_request_awaited(const struct request *request)
{
    if (request_may_end_early(request))
        explorer()->await(request->verified->optional_wait);
}

void verify_request_complete(struct request *request)
{
    struct verified_request *verified = request->verified;
    if (!verified)
        return;
    if (verified->offered_since)
        explorer()->note_late_option(verified->offered_as, verified->offered_since,
                                     verified->clock);
    verified->offered_since = 0;
    verified->is_known_complete = true;
    claims_end(request);
    /* Another thread may learn the same, or complete the request's parts. */
    if (thread_checks() && request->object.handles_out > 0)
        verify_request_advances(request);
    files_mark_progress();
    /* Any thread may come upon the end of a buffered send, which tells the program nothing. */
    if (request->class != &p2p_class ||
        ((const struct p2p_request *)request)->typed.transfer.mode != SEND_BUFFERED)
        clock_join(explorer()->clock, verified->clock, explorer()->width);
}

void verify_request_ends(struct request *request)
{
    if (!request->verified)
        return;
    if (!request->verified->is_known_complete)
        claims_lapse(request);
    free(request->verified);
    request->verified = NULL;
}

void verify_request_abandoned(const struct request *request)
{
    if (!request->verified || !finding_is_new(FINDING_LEAK))
        return;
    struct finding_record finding =
        finding_here(FINDING_LEAK, SEVERITY_NOTE,
                     phrase("a request from %s is freed without having been completed",
                            function_name(request->caller.function)));
    finding_add_place(&finding, process->host.rank, request->caller, phrase("started it here"));
    finding.why = phrase("MPI allows that, but then only a reply can show that the operation has "
                         "ended, and its errors are lost.");
    report(&finding);
}
