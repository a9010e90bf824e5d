/* Decisions about whose message a wildcard receive takes.
 *
 * Until its decision is taken, the receive stays in the expected queue, and holds back every
 * message that it could take. */
#include "libmpi_sim/sim/explore/exploration.h"

#include <stdlib.h>

enum { LONG_QUEUE_PER_RANK = 8 };

static int compare_places(const void *left, const void *right)
{
    uint64_t one = (*(struct message *const *)left)->link.serial,
             other = (*(struct message *const *)right)->link.serial;
    return (one > other) - (one < other);
}

/* Each sender's first message that matches, the oldest first. Returns their number. */
static int first_of_each(int rank, struct envelope wanted, struct message *firsts[])
{
    struct mailbox *mailbox = mailbox_of(rank);
    int count = 0;
    /* Where the queue is long, looking up each source is quicker than going through it. */
    if (mailbox->unexpected.count > LONG_QUEUE_PER_RANK * (uint32_t)sim.settings->size) {
        for (int source = 0; source < sim.settings->size; source++)
            if (wanted.source == ANY_RANK || wanted.source == source)
                count += (firsts[count] = lookup_unexpected(
                              mailbox, (struct envelope){wanted.context, source, wanted.tag})) != 0;
        qsort(firsts, (size_t)count, sizeof *firsts, compare_places);
        return count;
    }
    bool is_seen[sim.settings->size];
    memset(is_seen, 0, sizeof is_seen);
    FOR_EACH_QUEUED (struct message, message, &mailbox->unexpected) {
        if (is_seen[message->from] || !envelope_matches(wanted, message->arrival.envelope))
            continue;
        is_seen[message->from] = true;
        firsts[count++] = message;
    }
    return count;
}

/* From `sender`, unless that is ANY_RANK. */
static struct message *first_from(int rank, struct envelope wanted, int sender)
{
    struct message *first = lookup_unexpected(mailbox_of(rank), wanted);
    if (!first || sender == ANY_RANK || first->from == sender)
        return first;
    struct message *firsts[sim.settings->size];
    for (int i = first_of_each(rank, wanted, firsts); i-- > 0;)
        if (firsts[i]->from == sender)
            return firsts[i];
    return NULL;
}

static int list_senders(int rank, struct envelope wanted, const struct operation *receive,
                        uint32_t senders[MOST_OPTIONS])
{
    struct message *firsts[sim.settings->size];
    int count = 0;
    for (int i = 0, found = first_of_each(rank, wanted, firsts); i < found && count < MOST_OPTIONS;
         i++)
        if (!matching_has_earlier_receive(firsts[i], receive))
            senders[count++] = (uint32_t)firsts[i]->from;
    return count;
}

void wildcard_list_senders(struct offer *offer)
{
    if (sim.posts_ahead > 0)
        scheduler_yield(ACTION_RESUME);
    offer->certain = offer->count = list_senders(sim.rank, offer->wanted, NULL, offer->options);
}

/* Even a message that an earlier wildcard could take may be left for this one. */
void wildcard_note_waiting_senders(struct decision *decision, int rank, struct envelope wanted)
{
    decision->is_by_envelope = true;
    decision->wanted = wanted;
    struct message *firsts[sim.settings->size];
    for (int i = 0, found = first_of_each(rank, wanted, firsts); i < found; i++)
        decision_note_option(decision, (uint32_t)firsts[i]->from);
}

/* Vector clocks only grow, so none has seen more of an actor than that actor's own. */
static bool is_from_the_past(const uint32_t *vector_clock)
{
    for (int actor = 0; vector_clock && actor < sim.shared->clock_width; actor++)
        if (vector_clock[actor] > (actor_at(actor)->clock ? vector_clock_of(actor)[actor] : 0))
            return false;
    return true;
}

/* A message that does not depend on an earlier decision could have been there in time for it. */
void explorer_note_arrival(const struct message *message)
{
    const uint32_t *sent = arena_at_or_null(message->vector_clock);
    INVARIANT(is_from_the_past(sent));
    if (message->is_hidden || context_is_collective(message->arrival.envelope.context) ||
        message->to >= sim.shared->ranks_followed || message->from >= sim.shared->ranks_followed)
        return;
    struct explorer_rank *receiver = explorer_rank_of(message->to),
                         *sender = explorer_rank_of(message->from);
    struct envelope envelope = message->arrival.envelope;
    bool is_like_last =
        sender->compared.to == message->to && envelope_matches(sender->compared.envelope, envelope);
    ref end = is_like_last ? sender->compared.newest : 0;
    for (ref at = receiver->decisions; at != end;) {
        struct decision *decision = arena_at(at);
        if (decision->number < MOST_DECISIONS && decision->is_by_envelope &&
            envelope_matches(decision->wanted, envelope) && !decision_precedes(decision, sent))
            decision_note_option(decision, (uint32_t)message->from);
        at = decision->older;
    }
    sender->compared.to = message->to;
    sender->compared.envelope = envelope;
    sender->compared.newest = receiver->decisions;
}

static bool try_to_match(struct operation *receive)
{
    struct decision *decision = arena_at_or_null(receive->decision);
    if (is_controlled_wildcard(receive) && !decision)
        return false;
    struct message *message =
        first_from(receive->rank, receive->envelope, decision ? (int)decision->option : ANY_RANK);
    if (!message || matching_has_earlier_receive(message, receive))
        return false;
    if (decision) {
        INVARIANT(decision->option == (uint32_t)message->from ||
                  decision->option == OPTION_NOTHING);
        INVARIANT(mailbox_of(receive->rank)->undecided > 0 && exploration()->pending > 0);
        mailbox_of(receive->rank)->undecided--;
        exploration()->pending--;
        message->arrival.decision = receive->decision;
        decision_resolve(decision, arena_at_or_null(message->vector_clock),
                         message->arrival.caller);
    }
    queue_remove(&mailbox_of(receive->rank)->expected, receive);
    matching_remove_unexpected(message);
    matching_pair(message, receive, message->is_held_back ? MATCH_ON_ARRIVAL : MATCH_ON_POST);
    return true;
}

void explorer_match_what_is_decided(int rank)
{
    struct mailbox *mailbox = mailbox_of(rank);
    /* A match can uncover the message that an earlier receive waits for. */
    for (bool has_matched = true; has_matched;) {
        has_matched = false;
        FOR_EACH_QUEUED (struct operation, receive, &mailbox->expected)
            has_matched |= try_to_match(receive);
    }
    scheduler_wake(rank, WAKE_MESSAGE_QUEUED);
    for (struct message *message = NULL;
         sim.settings->traced && (message = queue_after(&mailbox->unexpected, message));) {
        if (message->is_held_back && !matching_has_earlier_receive(message, NULL)) {
            message->is_held_back = false;
            protocol_trace(EVENT_QUEUED, rank, sim.shared->now_ns, message, NULL, 0);
        }
    }
}

void explorer_note_cancelled(const struct operation *receive)
{
    if (!is_controlled_wildcard(receive))
        return;
    INVARIANT(sim.mailbox->undecided > 0);
    sim.mailbox->undecided--;
    exploration()->pending -= receive->decision != 0;
}

bool wildcard_decide(int rank)
{
    uint32_t senders[MOST_OPTIONS];
    if (mailbox_of(rank)->undecided == 0)
        return false;
    FOR_EACH_QUEUED (struct operation, receive, &mailbox_of(rank)->expected) {
        int count = is_controlled_wildcard(receive) && !receive->decision
                        ? list_senders(rank, receive->envelope, receive, senders)
                        : 0;
        if (count == 0)
            continue;
        int poster = actor_of(rank, receive->thread);
        uint64_t key = hash_pair(hash_pair(CHOICE_MATCH, (uint64_t)poster),
                                 ((uint32_t *)arena_at(receive->vector_clock))[poster]);
        struct decision *decision = decision_open(
            &(struct choice_point){CHOICE_MATCH, rank, key, receive->caller, senders, count, count},
            &explorer_rank_of(rank)->decisions);
        wildcard_note_waiting_senders(decision, rank, receive->envelope);
        receive->decision = arena_ref(decision);
        exploration()->pending++;
        explorer_match_what_is_decided(rank);
        return true;
    }
    return false;
}

void wildcard_observe(const struct transfer *receive)
{
    struct decision *decision = arena_at(receive->arrival.decision);
    if (!decision->observed_at)
        decision_observe(decision, own_actor());
}
