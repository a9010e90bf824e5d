#include "checker/visits.h"

#include "checker/waits.h"
#include "job/python_records.h"

static bool has_visits(const struct facts *facts, const struct place *place)
{
    return place->site && place->rank >= 0 && place->rank < facts->settings.size &&
           facts->ranks[place->rank].records[RECORD_VISIT];
}

uint64_t visits_to_function(const struct facts *facts, int rank, const char *function)
{
    const struct visit_record *record;
    uint64_t count = 0;
    FOR_EACH_RECORD (record, facts, rank, RECORD_VISIT)
        if (g_str_equal(function_name(record->visit.caller.function), function))
            count += record->visit.count;
    return count;
}

/* mpi4py broadcasts an object in two calls, and reduces one in any number of messages. */
static uint64_t turns_of(const struct visit *visit)
{
    enum function function = function_plain(visit->caller.function);
    if (python_style_at(visit->caller.return_address) < PYTHON_OBJECT_COLLECTIVE)
        return visit->count;
    return function == FUNCTION_BCAST         ? (visit->count + 1) / 2
           : function_is_collective(function) ? visit->count
                                              : 0;
}

/* By line, since an optimiser may copy a call. */
static uint64_t visits_to(struct diagnosis *diagnosis, int rank, uint32_t site,
                          const char *function)
{
    const struct visit_record *record;
    uint64_t count = 0;
    FOR_EACH_RECORD (record, diagnosis->facts, rank, RECORD_VISIT)
        if (g_str_equal(function_name(record->visit.caller.function), function) &&
            site_of_call(diagnosis->resolver, rank, record->visit.caller.return_address) == site)
            count += turns_of(&record->visit);
    return count;
}

/* Ranks at an edge skip some of a loop's sends and receives, so any call that both have made in
 * each turn shows that they ran the same loop. A master and its workers share none. */
static bool share_a_loop(struct diagnosis *diagnosis, int waiting, int gone, uint64_t turns)
{
    const struct visit_record *record;
    FOR_EACH_RECORD (record, diagnosis->facts, gone, RECORD_VISIT) {
        struct call_site caller = record->visit.caller;
        uint32_t site = site_of_call(diagnosis->resolver, gone, caller.return_address);
        const char *function = function_name(caller.function);
        uint64_t own = visits_to(diagnosis, waiting, site, function);
        if (visits_to(diagnosis, gone, site, function) == turns &&
            (own == turns || own == turns + 1))
            return turns > 1;
    }
    return false;
}

static bool waits_for(struct wait_graph *graph, int rank, int other, bool *is_collective)
{
    const struct operation_record *operation;
    FOR_EACH_AWAITED (operation, graph->facts, rank) {
        int target = wait_graph_target(graph, operation);
        guint count;
        const int *ranks = wait_graph_ranks(graph, &target, &count);
        *is_collective = operation->kind == OPERATION_COLLECTIVE;
        for (guint i = 0; i < count && !wait_node(graph, target)->is_wildcard; i++)
            if (ranks[i] == other)
                return true;
    }
    return false;
}

static bool is_uneven(struct diagnosis *diagnosis, struct uneven_visits *uneven, bool is_collective)
{
    const struct place *waiting = uneven->waiting, *gone = uneven->gone;
    if (gone->site == waiting->site || visits_to(diagnosis, gone->rank, gone->site, gone->call) > 1)
        return false;
    uneven->waiting_count = visits_to(diagnosis, waiting->rank, waiting->site, waiting->call);
    uneven->gone_count = is_collective
                             ? visits_to(diagnosis, gone->rank, waiting->site, waiting->call)
                             : uneven->waiting_count - 1;
    return uneven->gone_count < uneven->waiting_count &&
           (is_collective ||
            share_a_loop(diagnosis, waiting->rank, gone->rank, uneven->gone_count));
}

bool visits_find_uneven(struct diagnosis *diagnosis, const struct finding *finding,
                        struct uneven_visits *uneven)
{
    enum { MOST_PLACES_COMPARED = 16 };
    const struct facts *facts = diagnosis->facts;
    const GPtrArray *places = finding->places;
    bool is_mismatch = finding->kind == FINDING_COLLECTIVE_MISMATCH, is_found = false;
    if (!is_mismatch && finding->kind != FINDING_DEADLOCK && finding->kind != FINDING_UNSAFE)
        return false;
    struct wait_graph graph;
    wait_graph_build(&graph, facts);
    for (guint i = 0; i < MIN(places->len, MOST_PLACES_COMPARED) && !is_found; i++) {
        for (guint j = 0; j < places->len && !is_found; j++) {
            *uneven = (struct uneven_visits){places->pdata[i], places->pdata[j], 0, 0};
            bool is_collective = true;
            is_found = has_visits(facts, uneven->waiting) && has_visits(facts, uneven->gone) &&
                       (is_mismatch ? !g_str_equal(uneven->waiting->call, uneven->gone->call)
                                    : waits_for(&graph, uneven->waiting->rank, uneven->gone->rank,
                                                &is_collective)) &&
                       is_uneven(diagnosis, uneven, is_collective);
        }
    }
    wait_graph_clear(&graph);
    return is_found;
}

void visits_describe(struct finding *finding, const struct uneven_visits *uneven)
{
    reword(finding, phrase("rank %d leaves a loop after turn %lu, while rank %d goes on",
                           uneven->gone->rank, uneven->gone_count, uneven->waiting->rank));
    add_detail(uneven->waiting, phrase("is in turn %lu of the loop", uneven->waiting_count));
}
