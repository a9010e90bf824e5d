#include "tracer/python.h"

#include "base/units.h"

bool facts_are_of_python(const struct facts *facts)
{
    for (int rank = 0; rank < facts->settings.size; rank++)
        if (facts->ranks[rank].records[RECORD_PYTHON_SITE])
            return true;
    return false;
}

const struct python_site_record *python_site_at(const struct facts *facts, int rank,
                                                uint64_t address, unsigned function)
{
    const struct python_site_record *site;
    /* An address may come with a message, and means the same in every rank. */
    for (int i = 0; i < facts->settings.size && address_is_python(address); i++)
        FOR_EACH_RECORD (site, facts, (MAX(rank, 0) + i) % facts->settings.size, RECORD_PYTHON_SITE)
            if (site->caller.return_address == (address | 1) &&
                (!function || site->caller.function == function))
                return site;
    return NULL;
}

const char *python_scope_at(const struct facts *facts, int rank, uint64_t address)
{
    const struct python_site_record *site = python_site_at(facts, rank, address, FUNCTION_NONE);
    g_autofree char *scope = site ? g_strndup(site->scope, sizeof site->scope) : NULL;
    return scope && *scope ? interned_printable(scope) : NULL;
}

const char *python_name_of_call(const struct facts *facts, int rank, struct call_site caller)
{
    const struct python_site_record *site =
        python_site_at(facts, rank, caller.return_address, caller.function);
    return site ? python_method_of(site) : function_name(caller.function);
}

struct phrase python_doubt_about_times(const struct facts *facts)
{
    const struct uncounted_record *record;
    for (int rank = 0; rank < facts->settings.size; rank++)
        if ((record = facts_record(facts, rank, RECORD_UNCOUNTED, 0)))
            return phrase("rank %d really computed for %s, but only %s of it is in the virtual "
                          "times, since compiled code cannot be counted; for truer times, give "
                          "--compute measured",
                          rank, duration_phrase(record->used_ns).text,
                          duration_phrase(record->counted_ns).text);
    return (struct phrase){""};
}

/* A method for objects first moves or probes their sizes. Its second call must not look like a new
 * call of the method. */
static const char *name_in_trace(const struct python_site_record *site)
{
    enum function function = function_plain(site->caller.function);
    const char *method = python_method_of(site);
    bool is_second = function == FUNCTION_MRECV
                         ? python_function_for_objects(method) == FUNCTION_RECV
                         : function == FUNCTION_GATHERV || function == FUNCTION_SCATTERV ||
                               function == FUNCTION_ALLGATHERV || function == FUNCTION_ALLTOALLV;
    g_autofree char *second = g_strconcat(method, " 2/2", NULL);
    return is_second && python_style_at(site->caller.return_address) >= PYTHON_OBJECT
               ? g_intern_string(second)
               : method;
}

uint16_t python_function_in(struct trace *trace, const struct facts *facts, GHashTable *numbers,
                            int rank, struct call_site caller)
{
    enum function function = caller.function;
    gsize number = number_under(numbers, caller.word);
    if (number || !function || function >= FUNCTION_COUNT)
        return (uint16_t)(number ? number : function);
    const struct python_site_record *site =
        python_site_at(facts, rank, caller.return_address, function);
    const char *name = site ? name_in_trace(site) : python_name_of(function_name(function), false);
    for (number = FUNCTION_COUNT; number < trace->functions->len; number++)
        if (g_array_index(trace->function_ids, enum function, number) == function &&
            strcmp(trace->functions->pdata[number], name) == 0)
            break;
    if (number > UINT16_MAX)
        return function;
    if (number == trace->functions->len) {
        g_ptr_array_add(trace->functions, g_strdup(name));
        g_array_append_val(trace->function_ids, function);
    }
    g_hash_table_insert(numbers, AS_KEY(caller.word), AS_KEY(number));
    return (uint16_t)number;
}
