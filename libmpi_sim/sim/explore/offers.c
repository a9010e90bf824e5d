/* Decisions about how a call returns: which request it completes, or what a probe sees.
 *
 * The thread offers the ways in which it could return now, and is parked until one is taken. */
#include "libmpi_sim/sim/explore/exploration.h"

static uint64_t key_for(int actor)
{
    return hash_pair(hash_pair(CHOICE_COMPLETION, (uint64_t)actor), vector_clock_of(actor)[actor]);
}

uint32_t offer_make(const struct offer *offer)
{
    struct actor *state = actor_at(own_actor());
    if (sim_collect_finished())
        return OPTION_RETRY;
    if (!state->is_offering)
        state->offer_decision = 0;
    if (!state->offer)
        state->offer = arena_ref(arena_take(sizeof *offer));
    memcpy(arena_at(state->offer), offer,
           offsetof(struct offer, options) + (size_t)offer->count * sizeof *offer->options);
    state->is_offering = true;
    state->answer = OPTION_RETRY;
    scheduler_wait(0);
    sim_collect_finished();
    return state->answer;
}

static struct decision *open_decision(int rank, int actor, const struct offer *offer)
{
    uint32_t options[MOST_OPTIONS + 1];
    /* With nothing certain, the usual outcome is to find nothing. */
    bool is_empty = offer->certain == 0;
    memcpy(options + is_empty, offer->options, (size_t)offer->count * sizeof *options);
    options[is_empty ? 0 : offer->count] = OPTION_NOTHING;
    struct decision *decision = decision_open(
        &(struct choice_point){is_empty ? CHOICE_POLL : offer->choice, rank, key_for(actor),
                               offer->caller, options, offer->certain + is_empty,
                               offer->count + offer->may_find_nothing},
        &explorer_rank_of(rank)->decisions);
    decision->observer = actor;
    if (offer->is_probe)
        wildcard_note_waiting_senders(decision, rank, offer->wanted);
    exploration()->pending++;
    return decision;
}

static bool decide_for(int rank, int actor, bool even_if_empty)
{
    struct actor *state = actor_at(actor);
    const struct offer *offer = arena_at(state->offer);
    if (!state->is_offering)
        return false;
    bool is_new = !state->offer_decision;
    if (is_new && offer->certain == 0 && !(even_if_empty && offer->may_find_nothing))
        return false;
    if (is_new)
        state->offer_decision = arena_ref(open_decision(rank, actor, offer));
    struct decision *decision = arena_at(state->offer_decision);
    bool is_possible = decision->option == OPTION_NOTHING && offer->may_find_nothing;
    for (int i = 0; i < offer->count; i++)
        is_possible |= offer->options[i] == decision->option;
    if (!is_possible)
        return is_new;
    INVARIANT(exploration()->pending > 0);
    exploration()->pending--;
    state->is_offering = false;
    state->answer = decision->option;
    decision_observe(decision, actor);
    scheduler_wake(rank, WAKE_REGARDLESS);
    return true;
}

bool offer_decide(int rank, bool even_if_empty)
{
    FOR_EACH_ACTOR(actor, rank)
    if (decide_for(rank, actor, even_if_empty))
        return true;
    return false;
}

void offer_resolve(const uint32_t *vector_clock, struct call_site partner)
{
    decision_resolve(arena_at(actor_at(own_actor())->offer_decision), vector_clock, partner);
}

void offer_note_late_option(uint32_t option, uint32_t since, const uint32_t *vector_clock)
{
    for (ref at = explorer_rank_of(sim.rank)->decisions; at;) {
        struct decision *decision = arena_at(at);
        at = decision->older;
        if (decision->is_by_envelope || decision->observer != own_actor())
            continue;
        if (decision->observed_at < since || decision_precedes(decision, vector_clock))
            return;
        decision_note_option(decision, option);
    }
}

bool offer_poll_succeeds(struct call_site caller)
{
    struct decision *decision =
        decision_open(&(struct choice_point){CHOICE_POLL, sim.rank, key_for(own_actor()), caller,
                                             (uint32_t[]){0, OPTION_NOTHING}, 1, 2},
                      NULL);
    decision_observe(decision, own_actor());
    return decision->option == 0;
}
