#include "tracer/work.h"

#include "tracer/python.h"

void work_take(struct trace *trace, const struct facts *facts, struct site_resolver *resolver)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    for (int rank = 0; rank < trace->size; rank++) {
        const struct work_record *record;
        FOR_EACH_RECORD (record, facts, rank, RECORD_WORK) {
            uint64_t address = record->return_address;
            uint32_t site = address ? site_of_call(resolver, rank, address) : SITE_OF_SLEEP;
            if (address && site && g_hash_table_add(named, AS_KEY(site)))
                g_array_index(trace->sites, struct site, site).function =
                    address_is_python(address) ? python_scope_at(facts, rank, address)
                                               : function_of_program(resolver, rank, address - 1);
            g_array_append_vals(trace->work,
                                &(struct work_sample){record->time_ns, record->ns, site, rank}, 1);
        }
    }
}

static const struct work_sample *first_after(const struct trace *trace, int rank, uint64_t time_ns)
{
    const struct work_sample *all = (const struct work_sample *)trace->work->data;
    guint at = 0;
    BISECT(at, trace->work->len,
           all[at].rank < rank || (all[at].rank == rank && all[at].time_ns <= time_ns));
    return all ? all + at : NULL;
}

struct work_samples work_between(const struct trace *trace, int rank, uint64_t begin_ns,
                                 uint64_t end_ns)
{
    return (struct work_samples){first_after(trace, rank, begin_ns),
                                 first_after(trace, rank, end_ns)};
}

uint64_t work_slept_ns(const struct trace *trace, int rank, uint64_t begin_ns, uint64_t end_ns)
{
    struct work_samples within = work_between(trace, rank, begin_ns, end_ns);
    uint64_t ns = 0;
    for (const struct work_sample *sample = within.first; sample < within.end; sample++)
        ns += sample->site == SITE_OF_SLEEP ? sample->ns : 0;
    return ns;
}
