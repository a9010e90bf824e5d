/* A rank's side of sending and receiving: it starts transfers and later collects them. */
#include "libmpi_sim/light_ranks.h"
#include "libmpi_sim/sim/sim.h"

/* Bounds the event queue when a rank sends without ever waiting. */
enum { MOST_POSTS_AHEAD = 1024 };

/* A controlled run may hold the thread up, so that a sibling's step comes first. Returns whether it
 * has. */
static RARELY bool awaits_place(struct message_step step)
{
    threads_note_communication();
    if (!sim.is_controlled || explorer_admits_message(&step))
        return false;
    sim_wait_and_serve(0);
    return true;
}

static RARELY void join_order_of_threads(const struct transfer *transfer, bool is_matched)
{
    while (!transfer->is_hidden && !is_matched &&
           awaits_place((struct message_step){transfer->envelope,
                                              transfer->is_send ? transfer->process : ANY_RANK,
                                              transfer->caller, transfer->vector_clock, false}))
        continue;
    sim.clock_ns = MAX(sim.clock_ns, sim.last_start_ns);
}

static void begin_operation(struct transfer *transfer, bool is_matched)
{
    polling_note_activity();
    /* Yielding could let another thread's control message overtake this one. */
    if (++sim.posts_ahead > MOST_POSTS_AHEAD && !transfer->is_hidden)
        scheduler_yield(ACTION_RESUME);
    if (has_scheduled_threads() || (sim.is_controlled && sim.settings->thread_room))
        join_order_of_threads(transfer, is_matched);
    sim.clock_ns += medium_towards(transfer->process)->overhead_ns + chooser_noise_ns();
    sim.last_start_ns = sim.clock_ns;
    transfer->id = ++sim.ids_issued << SOURCE_BITS | (uint64_t)sim.rank;
}

static struct operation *new_operation(struct transfer *transfer)
{
    struct operation *operation = arena_take(sizeof *operation);
    *operation = (struct operation){
        .rank = sim.rank,
        .peer = transfer->process,
        .transfer = transfer,
        .envelope = transfer->envelope,
        .id = transfer->id,
        .capacity = transfer->bytes,
        .posted_ns = sim.clock_ns,
        .thread = sim.host->thread_number(),
        .is_hidden = transfer->is_hidden,
        .caller = transfer->caller,
    };
    transfer->device_data = arena_ref(operation);
    return operation;
}

static void discard_clock(ref clock)
{
    if (clock)
        arena_give(arena_at(clock), vector_clock_bytes());
}

static void discard_operation(struct operation *operation)
{
    discard_clock(operation->vector_clock);
    arena_give(operation, sizeof *operation);
}

static void join_clock(uint32_t *vector_clock, ref clock)
{
    if (vector_clock && clock)
        clock_join(vector_clock, arena_at(clock), sim.shared->clock_width);
}

static enum protocol controlled_protocol(const struct transfer *transfer)
{
    if (transfer->mode != SEND_STANDARD)
        return protocol_for(transfer->mode, 0, 0);
    bool is_programs = !transfer->is_hidden && !envelope_is_collective(transfer->envelope) &&
                       transfer->envelope.context != CONTEXT_BOOTSTRAP;
    return is_programs ? PROTOCOL_RENDEZVOUS_BY_CHOICE : PROTOCOL_EAGER;
}

static enum protocol usual_protocol(const struct transfer *transfer)
{
    return transfer->mode == SEND_STANDARD && chooser_refuses_buffering(transfer->id)
               ? controlled_protocol(transfer)
               : protocol_for(transfer->mode, transfer->bytes,
                              medium_towards(transfer->process)->eager_limit);
}

static void discard(struct message *message)
{
    if (message->payload)
        arena_give(arena_at(message->payload), message->arrival.bytes);
    discard_clock(message->vector_clock);
    arena_give(message, sizeof *message);
}

void sim_send(struct transfer *transfer)
{
    begin_operation(transfer, false);
    uint64_t bytes = transfer->bytes;
    transfer->protocol =
        sim.is_controlled ? controlled_protocol(transfer) : usual_protocol(transfer);
    bool needs_room =
        transfer->protocol == PROTOCOL_EAGER && transfer->mode != SEND_READY && !sim.is_controlled;
    if (sim.is_controlled && !transfer->is_hidden)
        sim.job->result.digest +=
            hash_pair(transfer->id + (bytes << 32),
                      (uint64_t)transfer->process << 32 | (uint32_t)transfer->envelope.tag);
    if (needs_room && !system_buffer_reserve(transfer->process, bytes))
        transfer->protocol = PROTOCOL_RENDEZVOUS_NO_ROOM;
    transfer->done = transfer->protocol == PROTOCOL_EAGER;

    void *payload = bytes ? arena_take(bytes) : NULL;
    if (bytes && transfer->scattered)
        transfer->scattered(transfer, 0, payload, bytes);
    else if (bytes)
        memcpy(payload, transfer->data, bytes);
    struct message *message = arena_take(sizeof *message);
    *message = (struct message){
        .payload = payload ? arena_ref(payload) : 0,
        .send = transfer->done ? 0 : arena_ref(new_operation(transfer)),
        .vector_clock = vector_clock_copy(transfer->vector_clock),
        .from = sim.rank,
        .to = transfer->process,
        .id = transfer->id,
        .sent_ns = sim.clock_ns,
        .mode = transfer->mode,
        .protocol = transfer->protocol,
        .thread = sim.host->thread_number(),
        .is_hidden = transfer->is_hidden,
        .holds_room = needs_room && transfer->done,
        .arrival = {transfer->envelope, bytes, transfer->caller, transfer->signature,
                    .element_type = transfer->element_type},
    };
    if (message->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE)
        ((struct operation *)arena_at(message->send))->unbuffered = arena_ref(message);
    protocol_trace(EVENT_SEND, sim.rank, sim.clock_ns, message, NULL, transfer->receives_awaited);
    event_queue_add(sim.clock_ns + latency_ns(sim.rank, message->to), message->to, ACTION_ARRIVE,
                    arena_ref(message));
    if (transfer->done)
        sim.clock_ns += copy_ns(bytes);
}

void sim_receive(struct transfer *transfer, uintptr_t taken)
{
    begin_operation(transfer, taken);
    struct operation *operation = new_operation(transfer);
    operation->message = (ref)taken;
    operation->vector_clock = vector_clock_copy(transfer->vector_clock);
    /* The tick puts the posting before the call's return in the trace. */
    event_queue_add(sim.clock_ns++, sim.rank, ACTION_POST, arena_ref(operation));
}

bool sim_probe(struct envelope wanted, bool take, struct arrival *arrival)
{
    /* Receives that this rank has posted come first, and may still be on the event queue. */
    if (sim.posts_ahead > 0)
        scheduler_yield(ACTION_RESUME);
    struct message *message = matching_find_unexpected(sim.rank, wanted);
    while (message && sim.is_controlled && sim.settings->thread_room && !message->is_hidden &&
           awaits_place((struct message_step){wanted, ANY_RANK, sim.slot->last_call, NULL, !take}))
        message = matching_find_unexpected(sim.rank, wanted);
    if (!message)
        return false;
    *arrival = message->arrival;
    if (sim.is_controlled)
        join_clock(this_rank()->explorer.clock, message->vector_clock);
    if (take) {
        arrival->taken = arena_ref(message);
        /* Out of the queue, it could not be buffered later. */
        if (sim.is_controlled && message->protocol == PROTOCOL_RENDEZVOUS_BY_CHOICE &&
            !message->is_buffered)
            protocol_buffer(message);
        matching_remove_unexpected(message);
        protocol_trace(EVENT_MATCH, sim.rank, sim.clock_ns, message, NULL, MATCH_BY_PROBE);
    }
    return true;
}

static void cancel_receive(struct transfer *transfer)
{
    struct operation *receive = arena_at((ref)transfer->device_data);
    if (transfer->done || receive->message || !receive->link.serial)
        return;
    queue_remove(&sim.mailbox->expected, receive);
    protocol_trace(EVENT_CANCEL, sim.rank, sim.clock_ns, NULL, receive, 0);
    explorer_note_cancelled(receive);
    discard_operation(receive);
    transfer->done = transfer->cancelled = true;
    if (sim.is_controlled && !transfer->is_hidden)
        explorer_match_what_is_decided(sim.rank);
}

static void cancel_send(struct transfer *transfer)
{
    struct queue *unexpected = &mailbox_of(transfer->process)->unexpected;
    struct message *message = queue_after(unexpected, NULL);
    while (message && message->id != transfer->id)
        message = queue_after(unexpected, message);
    if (!message || (message->send && message->is_buffered))
        return; /* matched already, or its data is on the way */
    matching_remove_unexpected(message);
    protocol_trace(EVENT_CANCEL, sim.rank, sim.clock_ns, message, NULL, 0);
    system_buffer_release(message);
    explorer_note_send_settled(message);
    if (message->send)
        arena_give(arena_at(message->send), sizeof(struct operation));
    discard(message);
    transfer->done = transfer->cancelled = true;
}

void sim_cancel(struct transfer *transfer)
{
    /* The request to cancel follows the message, so it finds it either matched or queued. */
    sim.clock_ns += medium_towards(transfer->process)->overhead_ns +
                    (transfer->is_send ? latency_ns(sim.rank, transfer->process) : 0);
    polling_note_activity();
    scheduler_yield(ACTION_RESUME);
    /* A controlled wildcard takes what it can before it is withdrawn. */
    if (sim.is_controlled && !transfer->is_hidden && sim.mailbox->undecided > 0)
        explorer_idle();
    sim_collect_finished();
    if (transfer->is_send)
        cancel_send(transfer);
    else
        cancel_receive(transfer);
    scheduler_wake(sim.rank, WAKE_REGARDLESS);
}

bool sim_collect_finished(void)
{
    if (!sim.mailbox->finished.first)
        return false;
    for (struct operation *operation; (operation = queue_take_first(&sim.mailbox->finished));) {
        struct transfer *transfer = operation->transfer;
        if (operation->message) {
            struct message *message = arena_at(operation->message);
            uint64_t bytes = MIN(transfer->bytes, message->arrival.bytes);
            if (bytes && transfer->scattered)
                transfer->scattered(transfer, 0, arena_at(message->payload), bytes);
            else if (bytes)
                memcpy(transfer->data, arena_at(message->payload), bytes);
            if (light_ranks && message->from != sim.rank && !transfer->is_hidden)
                light_ranks->note_received(arena_at(message->payload), bytes,
                                           message->arrival.caller.word);
            transfer->arrival = message->arrival;
            join_clock(transfer->vector_clock, message->vector_clock);
            discard(message);
        }
        join_clock(transfer->vector_clock, operation->vector_clock);
        transfer_set_done(transfer);
        discard_operation(operation);
    }
    polling_note_activity();
    return true;
}

void sim_wait_and_serve(int transfers)
{
    if (!sim_collect_finished())
        scheduler_wait(transfers);
    sim_collect_finished();
    sim.host->serve();
}

struct backlog sim_backlog(void)
{
    struct backlog backlog = {0};
    scheduler_yield(ACTION_RESUME);
    sim_collect_finished();
    sim.host->serve();
    FOR_EACH_QUEUED (const struct message, message, &sim.mailbox->unexpected) {
        backlog.messages += !message->is_hidden;
        backlog.buffered_bytes +=
            message->is_buffered && !message->is_hidden ? message->arrival.bytes : 0;
    }
    return backlog;
}
