/* The finding on a value that was never set. The search has shown that the value matters
 * (checker/search/fills.c), and its replay token says which it is. */
#include "checker/unset_values.h"

#include "checker/statements.h"
#include "tracer/frames.h"

enum { MOST_READS_CITED = 3 };

const struct unset_use_record *unset_next_use(const struct facts *facts, enum unset_use use,
                                              int rank, const struct unset_use_record *earlier)
{
    FOR_EACH_POINTER (const struct unset_use_record, record,
                      facts->search_records[RECORD_UNSET_USE])
        if (record->use == use && (rank == ANY_RANK || record->rank == rank) &&
            (!earlier || record > earlier))
            return record;
    return NULL;
}

int64_t unset_filled_until(const struct facts *facts, const struct unset_use_record *filled)
{
    int64_t end = filled->end;
    for (const struct unset_use_record *next = filled;
         (next = unset_next_use(facts, UNSET_FILLED, filled->rank, next));)
        if (next->caller.word == filled->caller.word && next->start <= end)
            end = MAX(end, next->end);
    return end;
}

static const char *line_at(const struct trace *trace, uint32_t site)
{
    int line;
    const struct source *source = trace_source_at(trace, site, &line);
    return source && line <= source->line_count ? source->lines[line - 1] : "";
}

/* Which of its line's allocations this is, in the order of their code; and how many there are. */
static guint number_on_line(const struct diagnosis *diagnosis,
                            const struct unset_variable *variable, guint *count)
{
    const struct fresh_record *own = variable->fresh;
    guint number = *count = 0;
    FOR_EACH_POINTER (const struct fresh_record, other,
                      diagnosis->facts->search_records[RECORD_FRESH]) {
        uint64_t code = other->made_at.return_address;
        if (other->rank != own->rank || other->storage != STORAGE_HEAP ||
            site_of_call(diagnosis->resolver, other->rank, code) != variable->site)
            continue;
        number += code < own->made_at.return_address;
        ++*count;
    }
    return number;
}

/* Allocated memory has no name but the one that its statement gives it. */
static struct phrase name_in_allocation(const struct diagnosis *diagnosis,
                                        const struct unset_variable *variable)
{
    static const char *const forms[] = {
        "([A-Za-z_][\\w.>-]*)(?:\\[[^]=]*\\])? *= *(?:\\([^()]*\\) *|static_cast<[^(]*\\( *)?"
        "(?:malloc|realloc|aligned_alloc|new)\\b",
        "^ *([\\w.]+) *= *\\w+\\.empty(?:_like)?\\(",
        "(?i)(?:\\ballocate *\\(|\\G(?!^) *,) *([\\w%]+) *(?:\\((?:[^()]|\\([^()]*\\))*\\))?"
        "(?= *[,)])",
        "MPI_Alloc_mem *\\(.*& *(\\w+) *\\)", "MPI_Win_allocate *\\(.*& *(\\w+) *, *& *\\w+ *\\)"};
    guint count, number = number_on_line(diagnosis, variable, &count);
    const char *statement = statement_of_site(diagnosis->trace, variable->site);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_auto(GStrv) parts = g_regex_split_simple(forms[i], statement, G_REGEX_RAW, 0);
        guint names = g_strv_length(parts) / 2;
        if (names == 1 || (names > 1 && names == count))
            return phrase("%s", parts[names == 1 ? 1 : 2 * number + 1]);
    }
    return (struct phrase){""};
}

/* Of the arrays that a line declares, the only one, or the only one that the line of its use names.
 */
static struct phrase name_of_array(const char *declaration, const char *use)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("(\\w+)(?: *\\[[^]]*\\])+", declaration, G_REGEX_RAW, 0);
    guint count = g_strv_length(parts), matches = 0;
    const char *name = "";
    for (guint i = 1; i < count; i += 2) {
        g_autofree char *word = g_strdup_printf("\\b%s\\b", parts[i]);
        if (count == 3 || g_regex_match_simple(word, use, G_REGEX_RAW, 0)) {
            name = parts[i];
            matches++;
        }
    }
    return matches == 1 ? phrase("%s", name) : (struct phrase){""};
}

static bool allocates_numbers(const char *line)
{
    return g_regex_match_simple("(sizeof *\\( *|new +|^ *)(double|float|int|long) *[)[*]|\\.empty",
                                line, G_REGEX_RAW, 0);
}

struct unset_variable unset_variable_of(const struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    struct unset_variable variable = {0};
    if (!facts->replay || facts->replay->fill.count != 1)
        return variable;
    const struct unset_use_record *read = unset_next_use(facts, UNSET_READ, ANY_RANK, NULL);
    FOR_EACH_POINTER (const struct fresh_record, fresh, facts->search_records[RECORD_FRESH])
        if (fresh->key == facts->replay->fill.first &&
            (!variable.fresh || (read && fresh->rank == read->rank)))
            variable.fresh = fresh;
    /* Only a variable with a fixed place is in the table. Others are known by their line. */
    if (variable.fresh && variable.fresh->place == 0) {
        variable.site = site_of_call(diagnosis->resolver, variable.fresh->rank,
                                     variable.fresh->made_at.return_address);
        uint32_t use =
            read ? site_of_call(diagnosis->resolver, read->rank, read->caller.return_address) : 0;
        const char *line = line_at(diagnosis->trace, variable.site);
        variable.name = variable.fresh->storage == STORAGE_HEAP
                            ? name_in_allocation(diagnosis, &variable)
                            : name_of_array(line, line_at(diagnosis->trace, use));
        variable.is_numeric = allocates_numbers(line);
    } else if (variable.fresh) {
        struct declaration declaration = frames_declaration(diagnosis->resolver, variable.fresh,
                                                            read ? read->caller.return_address : 0);
        variable.site = declaration.site;
        variable.name = declaration.name ? phrase("%s", declaration.name) : variable.name;
        variable.is_numeric = declaration.is_numeric;
    }
    return variable;
}

struct phrase unset_name(const struct unset_variable *variable)
{
    return *variable->name.text                       ? variable->name
           : variable->fresh->storage == STORAGE_HEAP ? phrase("allocated memory")
                                                      : phrase("a variable");
}

static struct phrase read_phrase(const struct unset_use_record *read)
{
    return read->start == 0 ? phrase("reads it while it has no value")
                            : phrase("reads it while it has no value at byte %ld", read->start);
}

static void cite_reads(struct diagnosis *diagnosis, struct finding *finding)
{
    g_autoptr(GHashTable) cited = g_hash_table_new(NULL, NULL);
    for (const struct unset_use_record *read = NULL;
         g_hash_table_size(cited) < MOST_READS_CITED &&
         (read = unset_next_use(diagnosis->facts, UNSET_READ, ANY_RANK, read));) {
        uint32_t site = site_of_call(diagnosis->resolver, read->rank, read->caller.return_address);
        if (site && g_hash_table_add(cited, AS_KEY(site)))
            add_detail(diagnosis_add_call(diagnosis, finding, read->rank, read->caller),
                       read_phrase(read));
    }
}

/* gcc makes a function of an OpenMP construct. A copy in it has the line of its original. */
static bool is_private_copy(struct diagnosis *diagnosis, const struct unset_variable *variable)
{
    uint32_t start = site_of_call(diagnosis->resolver, variable->fresh->rank,
                                  variable->fresh->made_at.return_address + 1);
    int start_line = 0, line = 0;
    return variable->fresh->place != 0 &&
           trace_source_at(diagnosis->trace, start, &start_line) ==
               trace_source_at(diagnosis->trace, variable->site, &line) &&
           line < start_line &&
           g_regex_match_simple("(pragma\\s+|!\\$)omp", line_at(diagnosis->trace, start),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void diagnose_unset_value(struct diagnosis *diagnosis)
{
    struct unset_variable variable = unset_variable_of(diagnosis);
    if (!variable.fresh)
        return;
    struct phrase name = unset_name(&variable);
    bool is_allocated = variable.fresh->storage == STORAGE_HEAP,
         is_copy = is_private_copy(diagnosis, &variable);
    const struct unset_use_record *read =
        unset_next_use(diagnosis->facts, UNSET_READ, ANY_RANK, NULL);
    struct finding *finding = diagnosis_finding(
        diagnosis, FINDING_UNINITIALIZED, SEVERITY_ERROR, 0,
        read && read->start > 0 ? phrase("a part of %s is used, but was never set", name.text)
                                : phrase("%s is used, but was never set", name.text));
    cite_reads(diagnosis, finding);
    add_detail(finding_add(finding, variable.fresh->rank, variable.site,
                           function_name(variable.fresh->made_at.function)),
               is_allocated ? phrase("allocates it, which gives it no value")
               : is_copy    ? phrase("declares it; each thread's private copy has no value")
                            : phrase("declares it, which gives it no value"));
    explain(finding, phrase("until it is set, it holds whatever was in that memory before."),
            is_copy ? phrase("give the copies the original's value with firstprivate, make the "
                             "variable shared, or set it inside the region.")
                    : phrase("give it a value before it is used, on every rank that uses it."));
}
