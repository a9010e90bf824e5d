/* Matching: each rank has a queue of expected receives, and one of unexpected messages.
 *
 * A receive that is posted takes the first unexpected message that fits, and a message that arrives
 * goes to the first expected receive that fits. Whichever finds nothing joins its own queue. So
 * messages from one sender never overtake one another. */
#include "base/key_set.h"
#include "libmpi_sim/sim/sim.h"

enum { MOST_ALTERNATIVES = 64 };
/* Beyond these, only the first from each further line is written down. */
enum { MOST_UNRECEIVED_PER_RANK = 256 };

bool matching_has_earlier_receive(const struct message *message, const struct operation *receive)
{
    FOR_EACH_QUEUED (const struct operation, ahead, &mailbox_of(message->to)->expected)
        if (ahead == receive || envelope_matches(ahead->envelope, message->arrival.envelope))
            return ahead != receive;
    return false;
}

static bool is_from_any_of(const struct message *message, struct message *const *others, int count)
{
    for (int i = 0; i < count; i++)
        if (others[i]->from == message->from)
            return true;
    return false;
}

struct message *matching_find_unexpected(int rank, struct envelope wanted)
{
    /* Messages do not overtake, so each sender's first is its only candidate. */
    struct message *candidates[MOST_ALTERNATIVES];
    bool choice_matters = wanted.source == ANY_RANK && chooser_wants_alternatives();
    int count = 0, looks_left = 4 * MOST_ALTERNATIVES;
    for (struct message *message = lookup_unexpected(mailbox_of(rank), wanted); message;
         message = queue_after(&mailbox_of(rank)->unexpected, message)) {
        if (envelope_matches(wanted, message->arrival.envelope) &&
            !is_from_any_of(message, candidates, count))
            candidates[count++] = message;
        if (!choice_matters || count == MOST_ALTERNATIVES || --looks_left == 0)
            break;
    }
    if (count == 0 ||
        (mailbox_of(rank)->undecided > 0 && matching_has_earlier_receive(candidates[0], NULL)))
        return NULL;
    uint32_t chosen = candidates[0]->is_hidden
                          ? chooser_pick_hidden(CHOICE_MATCH, (uint32_t)count)
                          : chooser_pick(rank, sim.shared->now_ns, CHOICE_MATCH, (uint32_t)count);
    return candidates[chosen];
}

void matching_remove_unexpected(struct message *message)
{
    system_buffer_forget(message);
    queue_remove(&mailbox_of(message->to)->unexpected, message);
}

/* For an invariant, which looks only at the head of the queue so that it stays cheap. */
static bool overtakes(const struct message *message, struct envelope wanted)
{
    const struct message *other = NULL;
    for (int looks = 0; looks < MOST_ALTERNATIVES &&
                        (other = queue_after(&mailbox_of(message->to)->unexpected, other));
         looks++)
        if (other->from == message->from && other->sent_ns < message->sent_ns &&
            envelope_matches(wanted, other->arrival.envelope))
            return true;
    return false;
}

/* In a controlled run, "before" means that MPI guarantees it, whatever the times were. */
static bool is_posted_after(const struct operation *receive, const struct message *message)
{
    if (!receive->vector_clock || !message->vector_clock)
        return receive->posted_ns > message->sent_ns;
    const uint32_t *posted = arena_at(receive->vector_clock),
                   *sent = arena_at(message->vector_clock);
    int poster = actor_of(receive->rank, receive->thread);
    return posted[poster] > sent[poster];
}

void matching_pair(struct message *message, struct operation *receive, enum match_cause cause)
{
    INVARIANT(message->to == receive->rank && !message->receive && !message->link.serial);
    /* A receive that has its message already got it from a matching probe. */
    INVARIANT(receive->message || envelope_matches(receive->envelope, message->arrival.envelope));
    INVARIANT(receive->message || !overtakes(message, receive->envelope));
    explorer_note_send_settled(message);
    message->receive = arena_ref(receive);
    receive->message = arena_ref(message);
    message->arrival.sent_too_early =
        message->mode == SEND_READY && is_posted_after(receive, message);
    if (message->mode == SEND_SYNCHRONOUS && receive->vector_clock)
        ((struct operation *)arena_at(message->send))->vector_clock =
            vector_clock_copy(arena_at(receive->vector_clock));
    trace_now(EVENT_MATCH, message->to, message, receive, cause);
    protocol_on_match(message);
}

void matching_post(struct operation *receive)
{
    struct message *taken = arena_at_or_null(receive->message), *message = taken;
    if (is_controlled_wildcard(receive))
        mailbox_of(receive->rank)->undecided++;
    else if (!taken)
        message = matching_find_unexpected(receive->rank, receive->envelope);
    trace_now(EVENT_POST, receive->rank, NULL, receive, message == NULL);
    if (!message) {
        lookup_add_expected(mailbox_of(receive->rank), receive);
        return;
    }
    if (!taken)
        matching_remove_unexpected(message);
    matching_pair(message, receive, MATCH_ON_POST);
}

void matching_arrive(struct message *message)
{
    struct mailbox *mailbox = mailbox_of(message->to);
    if (delay_holds_back(message))
        return;
    if (sim.shared->exploration)
        explorer_note_arrival(message);
    if (mailbox->undecided > 0 && matching_has_earlier_receive(message, NULL)) {
        message->is_held_back = true;
        lookup_add_unexpected(mailbox, message);
        explorer_match_what_is_decided(message->to);
        return;
    }
    struct operation *receive = lookup_expected(mailbox, message->arrival.envelope);
    if (receive) {
        queue_remove(&mailbox->expected, receive);
        matching_pair(message, receive, MATCH_ON_ARRIVAL);
        system_buffer_release(message);
        return;
    }
    lookup_add_unexpected(mailbox, message);
    trace_now(EVENT_QUEUED, message->to, message, NULL, 0);
    protocol_on_unexpected(message);
    scheduler_wake(message->to, WAKE_MESSAGE_QUEUED);
}

bool matching_has_collective_backlog(int rank, uint32_t count)
{
    const struct queue *unexpected = &mailbox_of(rank)->unexpected;
    return unexpected->count > count &&
           context_is_collective(
               ((struct message *)arena_at(unexpected->last))->arrival.envelope.context);
}

void matching_record_unreceived(void)
{
    if (sim.shared->unreceived_recorded)
        return;
    sim.shared->unreceived_recorded = true;
    struct key_set lines = {0};
    for (int rank = 0; rank < sim.settings->size; rank++) {
        int count = 0;
        FOR_EACH_QUEUED (const struct message, message, &mailbox_of(rank)->unexpected) {
            if (message->is_hidden || (!key_set_add(&lines, message->arrival.caller.word) &&
                                       ++count > MOST_UNRECEIVED_PER_RANK))
                continue;
            struct operation_record record = {
                .rank = message->from,
                .peer = rank,
                .kind = OPERATION_UNRECEIVED,
                .mode = message->mode,
                .protocol = message->protocol,
                .envelope = message->arrival.envelope,
                .bytes = message->arrival.bytes,
                .id = message->id,
                .caller = message->arrival.caller,
            };
            journal_append(&sim.host->journal, RECORD_OPERATION, &record, sizeof record);
        }
    }
    key_set_clear(&lines);
}
