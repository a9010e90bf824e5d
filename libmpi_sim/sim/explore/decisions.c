/* Decisions: the chooser takes each, and the journal gets what else it could have been. */
#include "libmpi_sim/sim/explore/exploration.h"

struct decision *decision_open(const struct choice_point *point, ref *list)
{
    struct decision *decision = arena_take_zeroed(
        sizeof *decision + ((size_t)sim.shared->clock_width + 63) / 64 * sizeof(uint64_t));
    struct decision_record record = chooser_decide(point, &decision->needs);
    decision->number = record.number;
    decision->option = record.option;
    decision->usual = record.usual;
    if (list) {
        decision->older = *list;
        *list = arena_ref(decision);
    }
    if (decision->number >= MOST_DECISIONS) {
        sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
        return decision;
    }
    journal_append(&sim.host->journal, RECORD_DECISION, &record, sizeof record);
    for (int i = 0; point->choice != CHOICE_BUFFERING && i < point->count; i++)
        decision_note_option(decision, point->options[i]);
    return decision;
}

void decision_note_option(struct decision *decision, uint32_t option)
{
    if (option == decision->usual || option == decision->option ||
        decision->number >= MOST_DECISIONS)
        return;
    if (option < (uint32_t)sim.shared->clock_width) {
        if (decision->noted[option / 64] >> option % 64 & 1)
            return;
        decision->noted[option / 64] |= UINT64_C(1) << option % 64;
    }
    struct alternative_record record = {decision->number, option};
    journal_append(&sim.host->journal, RECORD_ALTERNATIVE, &record, sizeof record);
}

void decision_resolve(const struct decision *decision, const uint32_t *vector_clock,
                      struct call_site partner)
{
    if (decision->number >= MOST_DECISIONS || !vector_clock)
        return;
    union {
        struct resolution_record record;
        char space[sizeof(struct resolution_record) + sizeof(uint32_t[MOST_CLOCK_WIDTH])];
    } entry;
    entry.record = (struct resolution_record){decision->number, partner};
    memcpy(entry.record.clock, vector_clock, vector_clock_bytes());
    journal_append(&sim.host->journal, RECORD_RESOLUTION, &entry,
                   sizeof entry.record + vector_clock_bytes());
}

void decision_observe(struct decision *decision, int observer)
{
    INVARIANT(!decision->observed_at);
    decision->observer = observer;
    decision->observed_at = ++vector_clock_of(observer)[observer];
}

bool decision_precedes(const struct decision *decision, const uint32_t *vector_clock)
{
    return vector_clock && decision->observed_at &&
           vector_clock[decision->observer] >= decision->observed_at;
}
