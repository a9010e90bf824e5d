/* Decisions about how a call returns: which request it completes, or what a probe sees. */
#include "libmpi_sim/sim/helm.h"
#include "model/hash.h"

#include <stddef.h>
#include <string.h>

static uint64_t key_for(int rank)
{
    return hash_pair(hash_pair(CHOICE_COMPLETION, (uint64_t)rank),
                     ((uint32_t *)arena_at(berth_of(rank)->clock))[rank]);
}

uint32_t offer_make(const struct offer *offer)
{
    struct berth *berth = berth_of(sim.rank);
    if (sim_collect_finished())
        return OPTION_RETRY;
    if (!berth->is_offering)
        berth->offer_decision = 0;
    if (!berth->offer)
        berth->offer = arena_ref(arena_take(sizeof *offer));
    memcpy(arena_at(berth->offer), offer,
           offsetof(struct offer, options) + (size_t)offer->count * sizeof *offer->options);
    berth->is_offering = true;
    berth->answer = OPTION_RETRY;
    turn_wait(0);
    sim_collect_finished();
    return berth->answer;
}

static struct decision *open_decision(int rank, const struct offer *offer)
{
    uint32_t options[MOST_OPTIONS + 1];
    /* With nothing certain, the usual outcome is to find nothing. */
    bool is_empty = offer->certain == 0;
    memcpy(options + is_empty, offer->options, (size_t)offer->count * sizeof *options);
    options[is_empty ? 0 : offer->count] = OPTION_NOTHING;
    struct decision *decision = decision_open(
        &(struct question){is_empty ? CHOICE_POLL : offer->choice, rank, key_for(rank),
                           offer->origin, options, offer->certain + is_empty,
                           offer->count + offer->may_find_nothing},
        &berth_of(rank)->decisions);
    decision->is_by_envelope = offer->is_probe;
    decision->wanted = offer->wanted;
    if (decision->is_by_envelope)
        matching_note_waiting_senders(decision, rank);
    helm()->held++;
    return decision;
}

bool offer_decide(int rank, bool even_if_empty)
{
    struct berth *berth = berth_of(rank);
    const struct offer *offer = arena_at(berth->offer);
    if (!berth->is_offering)
        return false;
    bool is_new = !berth->offer_decision;
    if (is_new && offer->certain == 0 && !(even_if_empty && offer->may_find_nothing))
        return false;
    if (is_new)
        berth->offer_decision = arena_ref(open_decision(rank, offer));
    struct decision *decision = arena_at(berth->offer_decision);
    bool is_possible = decision->option == OPTION_NOTHING && offer->may_find_nothing;
    for (int i = 0; i < offer->count; i++)
        is_possible |= offer->options[i] == decision->option;
    if (!is_possible)
        return is_new;
    helm()->held--;
    berth->is_offering = false;
    berth->answer = decision->option;
    decision_observe(decision, rank);
    turn_wake_waiters(rank, WAKE_REGARDLESS);
    return true;
}

void offer_resolve(const uint32_t *knowledge, struct origin partner)
{
    decision_resolve(arena_at(berth_of(sim.rank)->offer_decision), knowledge, partner);
}

void offer_note_late_option(uint32_t option, uint32_t since, const uint32_t *knowledge)
{
    for (ref at = berth_of(sim.rank)->decisions; at;) {
        struct decision *decision = arena_at(at);
        at = decision->older;
        if (decision->is_by_envelope)
            continue;
        if (decision->observed_at < since || decision_precedes(decision, knowledge))
            return;
        decision_note_option(decision, option);
    }
}

bool offer_toss(struct origin origin)
{
    struct decision *decision =
        decision_open(&(struct question){CHOICE_POLL, sim.rank, key_for(sim.rank), origin,
                                         (uint32_t[]){0, OPTION_NOTHING}, 1, 2},
                      NULL);
    decision_observe(decision, sim.rank);
    return decision->option == 0;
}
