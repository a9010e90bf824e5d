/* The order in which ranks get to a lock, or to memory that they update atomically. Two uses that
 * are not exclusive give the same in either order, so only one of those orders is tried. */
#include "libmpi_sim/sim/explore/exploration.h"

/* With how many of a resource's earlier grants a new contender is compared. */
enum { GRANTS_COMPARED = 1024 };

struct contender {
    struct queue_link link;
    ref resource;
    int32_t rank, actor;
    bool is_exclusive, is_admitted;
    struct call_site caller;
};

static void note_earlier_grants(const struct shared_object *resource, bool is_exclusive)
{
    int left = GRANTS_COMPARED;
    for (ref at = resource->decisions; at; left--) {
        struct decision *grant = arena_at(at);
        bool is_before = decision_precedes(grant, this_rank()->explorer.clock);
        if (is_before && grant->observer == own_actor())
            return;
        if (left == 0 && is_exclusive)
            sim.job->result.unchecked_parts |= UNCHECKED_DECISIONS;
        if (left == 0)
            return;
        if (!is_before && (is_exclusive || grant->is_exclusive))
            decision_note_option(grant, (uint32_t)own_actor());
        at = grant->older;
    }
}

void access_order_await(uint64_t key, bool is_exclusive, struct call_site caller)
{
    struct shared_object *resource = explorer_object(key);
    struct contender *contender = arena_take(sizeof *contender);
    *contender = (struct contender){
        {0}, arena_ref(resource), sim.rank, own_actor(), is_exclusive, false, caller};
    this_rank()->explorer.clock[own_actor()]++;
    note_earlier_grants(resource, is_exclusive);
    queue_append(&exploration()->contenders, contender);
    while (!contender->is_admitted)
        sim_wait_and_serve(0);
    arena_give(contender, sizeof *contender);
}

static struct decision *open_grant(const struct contender *first)
{
    struct shared_object *resource = arena_at(first->resource);
    uint32_t actors[MOST_OPTIONS];
    int count = 0;
    bool order_matters = false;
    for (const struct contender *contender = first; contender && count < MOST_OPTIONS;
         contender = queue_after(&exploration()->contenders, contender)) {
        if (contender->resource != first->resource)
            continue;
        actors[count++] = (uint32_t)contender->actor;
        order_matters |= contender->is_exclusive;
    }
    count = order_matters ? count : 1;
    exploration()->pending++;
    return decision_open(&(struct choice_point){CHOICE_ORDER, first->rank,
                                                hash_pair(resource->key, resource->grants++),
                                                first->caller, actors, count, count},
                         &resource->decisions);
}

static void admit(struct contender *contender, struct decision *grant)
{
    INVARIANT(exploration()->pending > 0 && !contender->is_admitted);
    exploration()->pending--;
    contender->is_admitted = true;
    grant->is_exclusive = contender->is_exclusive;
    for (const struct contender *other = NULL;
         grant->is_exclusive && (other = queue_after(&exploration()->contenders, other));)
        if (other->resource == contender->resource)
            decision_note_option(grant, (uint32_t)other->actor);
    decision_resolve(grant, vector_clock_of(contender->actor), contender->caller);
    decision_observe(grant, contender->actor);
    scheduler_wake(contender->rank, WAKE_REGARDLESS);
}

bool access_order_decide(void)
{
    FOR_EACH_QUEUED (struct contender, contender, &exploration()->contenders) {
        struct shared_object *resource = arena_at(contender->resource);
        if (!resource->pending) {
            resource->pending = arena_ref(open_grant(contender));
            return true;
        }
        struct decision *grant = arena_at(resource->pending);
        if (grant->option == (uint32_t)contender->actor) {
            resource->pending = 0;
            queue_remove(&exploration()->contenders, contender);
            admit(contender, grant);
            return true;
        }
    }
    return false;
}
