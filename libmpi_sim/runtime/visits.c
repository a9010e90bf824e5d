/* Counts how often a simulated rank makes each of its calls, which shows where loops differ, and
 * keeps what any rank's last wildcards took. Both may explain a hang. */
#include "libmpi_sim/runtime/call.h"

/* Calls mostly come in the order in which they first came, so the search starts after the latest.
 */
void visits_count(struct call_site caller)
{
    struct visits *visits = &process->visits;
    if (visits->sites_seen == VISITED_SITES)
        return;
    for (int64_t tried = 0, i = visits->latest; tried < visits->sites_seen; tried++) {
        i = i + 1 < visits->sites_seen ? i + 1 : 0;
        if (visits->table[i].caller.word == caller.word) {
            visits->table[visits->latest = i].count++;
            return;
        }
    }
    visits->table =
        enlarge_array(visits->table, visits->sites_seen, &visits->capacity, sizeof *visits->table);
    visits->table[visits->latest = visits->sites_seen++] =
        (struct visit){.caller = caller, .count = 1};
}

void visits_note_wildcard(struct wildcard_match match)
{
    if (!process->visits.wildcards)
        process->visits.wildcards = allocate(KEPT_WILDCARDS, sizeof match);
    process->visits.wildcards[process->visits.wildcard_count++ % KEPT_WILDCARDS] = match;
}

/* A table that has filled up has stopped counting, and proves nothing. */
void visits_record(void)
{
    struct visits *visits = &process->visits;
    for (int i = 0; i < visits->sites_seen % VISITED_SITES; i++)
        process_record(RECORD_VISIT, &(struct visit_record){process->host.rank, visits->table[i]},
                       sizeof(struct visit_record));
    visits->sites_seen = VISITED_SITES;
    for (int i = 0; i < KEPT_WILDCARDS && visits->wildcard_count > 0; i++) {
        struct wildcard_record newest = {
            process->host.rank, visits->wildcards[--visits->wildcard_count % KEPT_WILDCARDS]};
        process_record(RECORD_WILDCARD, &newest, sizeof newest);
    }
    visits->wildcard_count = 0;
}
