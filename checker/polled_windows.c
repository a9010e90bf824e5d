/* MPI lets a rank watch its window for an update, and what it sees then orders other accesses.
 * A loop that waits so may end at its first try, so only the source shows that there is none. */
#include "checker/dependences.h"
#include "checker/window_races.h"

#define ENDS_A_LOOP "\\b(while|for *\\([^;:]*;|break|continue|cycle|go *to|exit\\b(?! *\\())"
/* The loop may also lie around a function, or in a macro. */
#define LEAVES_FUNCTION "\\b(return|function|(?-i:(?!MPI_)[A-Z_]{2,})(?= *\\())"
#define OTHER_SYNCHRONISATION "\\b(pthread_|sem_|_*atomic|__sync_)"

const struct completion_record *window_sync_of(const struct facts *facts, uint64_t window, int rank)
{
    FOR_EACH_POINTER (const struct completion_record, completion,
                      facts->search_records[RECORD_COMPLETION])
        if (completion->is_sync && completion->window == window && completion->rank == rank)
            return completion;
    return NULL;
}

static uint32_t site_of(struct diagnosis *diagnosis, const struct access_record *access)
{
    return site_of_call(diagnosis->resolver, access->rank, access->caller.return_address);
}

bool load_may_poll(struct diagnosis *diagnosis, const struct access_record *load)
{
    uint32_t site = site_of(diagnosis, load);
    g_autofree char *file = code_of_file(diagnosis->trace, site),
                    *code = code_depending_on_site(diagnosis->trace, site);
    if (!file || !code || code_matches(code, ENDS_A_LOOP))
        return true;
    /* A Fortran procedure hands values back in its arguments. */
    bool is_handed_on = code_matches(code, LEAVES_FUNCTION "|\\*\\w+ *=[^=]") ||
                        code_matches(file, "\\bend *(function|subroutine)");
    return is_handed_on && (code_matches(file, ENDS_A_LOOP) || !code_matches(file, "MPI_Init"));
}

static bool has_other_synchronisation(struct diagnosis *diagnosis,
                                      const struct access_record *access)
{
    g_autofree char *file = code_of_file(diagnosis->trace, site_of(diagnosis, access));
    return !file || code_matches(file, OTHER_SYNCHRONISATION);
}

/* A fetch acquires the tick before that of each accumulating call which came first. */
bool race_is_ordered_by_fetch(const struct facts *facts, struct window_race race)
{
    const struct access_record *update = race.first, *direct = race.second;
    if (update->kind < ACCESS_ACCUMULATE || !access_is_direct(direct) ||
        update->rank == direct->rank)
        return false;
    FOR_EACH_POINTER (const struct access_record, fetch, facts->search_records[RECORD_ACCESS])
        if (fetch->kind > ACCESS_ACCUMULATE && fetch->rank == direct->rank &&
            fetch->window == update->window && fetch->target == update->target &&
            fetch->clock[update->actor] + 1 >= update->clock[update->actor] &&
            fetch->clock[fetch->actor] < direct->clock[fetch->actor] &&
            byte_runs_meet(&fetch->runs, &update->runs, &(int64_t){0}))
            return true;
    return false;
}

bool race_may_be_polled(struct diagnosis *diagnosis, struct window_race race, bool has_flag)
{
    const struct access_record *direct = race.second, *other = race.first;
    bool are_direct = access_is_direct(other);
    if (!access_is_direct(direct) || direct->rank == other->rank ||
        !(are_direct || other->is_under_lock))
        return false;
    bool syncs = window_sync_of(diagnosis->facts, direct->window, direct->rank) ||
                 (are_direct && window_sync_of(diagnosis->facts, other->window, other->rank));
    return (syncs && has_flag) || (are_direct && has_other_synchronisation(diagnosis, direct));
}
