/* Files a job's records by rank and kind. */
#include "tracer/facts.h"

#include "job/python_records.h"

struct facts *facts_new(const struct job_settings *settings)
{
    struct facts *facts = g_new0(struct facts, 1);
    facts->settings = *settings;
    facts->ranks = g_new0(struct rank_facts, (size_t)settings->size);
    facts->findings = g_ptr_array_new();
    facts->first_size = settings->size;
    for (int kind = RECORD_DECISION; kind < RECORD_KIND_COUNT; kind++)
        facts->search_records[kind] = g_ptr_array_new();
    facts->events = g_ptr_array_new();
    return facts;
}

void facts_resize(struct facts *facts, int size)
{
    facts->ranks =
        g_renew(struct rank_facts, facts->ranks, (size_t)MAX(size, facts->settings.size));
    while (facts->settings.size < size)
        facts->ranks[facts->settings.size++] = (struct rank_facts){0};
}

void facts_free(struct facts *facts)
{
    for (int rank = 0; rank < facts->settings.size; rank++)
        for (int kind = 0; kind < RECORD_KIND_COUNT; kind++)
            g_clear_pointer(&facts->ranks[rank].records[kind], g_ptr_array_unref);
    for (int kind = RECORD_DECISION; kind < RECORD_KIND_COUNT; kind++)
        g_ptr_array_unref(facts->search_records[kind]);
    g_free(facts->ranks);
    g_ptr_array_unref(facts->findings);
    g_ptr_array_unref(facts->events);
    g_free(facts);
}

static bool is_rank(const struct facts *facts, int rank)
{
    return rank >= 0 && rank < facts->settings.size;
}

static void file_record(struct facts *facts, enum record_kind kind, const void *record)
{
    if (kind == RECORD_EVENT) {
        if (is_rank(facts, ((const struct event *)record)->rank))
            g_ptr_array_add(facts->events, (void *)record);
        return;
    }
    if (kind == RECORD_FINDING || kind >= RECORD_DECISION) {
        g_ptr_array_add(kind == RECORD_FINDING ? facts->findings : facts->search_records[kind],
                        (void *)record);
        return;
    }
    /* Every other record begins with its rank; a message from an unknown one goes by its peer. */
    const struct operation_record *operation = record;
    int rank = *(const int32_t *)record;
    rank = rank < 0 && kind == RECORD_OPERATION ? operation->peer : rank;
    if (!is_rank(facts, rank))
        return;
    GPtrArray **records = &facts->ranks[rank].records[kind];
    *records = *records ? *records : g_ptr_array_new();
    g_ptr_array_add(*records, (void *)record);
    if (kind == RECORD_HOST)
        facts->ranks[rank].host = record;
}

static void share_modules(struct facts *facts, int rank, int first_forked)
{
    GPtrArray **own = &facts->ranks[rank].records[RECORD_MODULE];
    if (!*own && (first_forked > 0 || facts->settings.is_light) && first_forked < rank &&
        facts->ranks[first_forked].records[RECORD_MODULE])
        *own = g_ptr_array_ref(facts->ranks[first_forked].records[RECORD_MODULE]);
}

void facts_read(struct facts *facts, struct job_memory *memory, int first_rank, int slots)
{
    const struct job *job = memory->job;
    const struct journal *journal = memory->journal;
    for (int i = 0; i < slots && is_rank(facts, first_rank + i); i++) {
        struct rank_facts *rank = &facts->ranks[first_rank + i];
        rank->is_known = true;
        rank->slot = &job->ranks[i];
        rank->phase = job->ranks[i].phase;
        rank->world_first = job->ranks[i].world_first;
        rank->parent = job->ranks[i].parent;
        rank->in_call = job->ranks[i].in_call;
        rank->last_call = job->ranks[i].last_call;
        rank->clock_ns = job->ranks[i].clock_ns;
        rank->left_by_itself = job->ranks[i].left_by_itself;
        rank->exit_status = job->ranks[i].exit_status;
        rank->killed_by = job->ranks[i].killed_by;
    }
    if (facts->stop == JOB_RUNNING)
        facts->stop = job->stop;
    facts->replay = job->settings.is_controlled ? &job->replay : NULL;
    facts->result = job->result;
    facts->platform = &job->platform;
    facts->is_unrepeatable |= job->unrepeatable;
    facts->has_threads |= job->has_threads;
    facts->has_free_threads |= job->has_free_threads;
    facts->may_vary |= job->may_vary;
    facts->has_measured_instead |= job->has_measured_instead;
    facts->events_were_dropped |= journal->events_were_dropped;
    facts->output_was_dropped |= journal->output_was_dropped;
    job_release_unused(memory, sizeof *journal + MIN(journal->used, job->journal_bytes));
    uint64_t offset = 0;
    enum record_kind kind;
    for (const void *record;
         (record = journal_next(journal, memory->journal_bytes, &offset, &kind));)
        file_record(facts, kind, record);
    for (int rank = 0; rank < slots && is_rank(facts, first_rank + rank); rank++)
        share_modules(facts, first_rank + rank, job->ranks[rank].first_forked);
}

const struct position_record *facts_position(const struct facts *facts, int rank,
                                             enum position_state state)
{
    const struct position_record *position;
    FOR_EACH_RECORD (position, facts, rank, RECORD_POSITION)
        if (position->state == state)
            return position;
    return NULL;
}

uint64_t facts_code_offset(const struct facts *facts, int rank, uint64_t address)
{
    const struct module_record *module;
    if (address_is_python(address))
        return address;
    if (!is_rank(facts, rank))
        return 0;
    FOR_EACH_RECORD (module, facts, rank, RECORD_MODULE)
        if (address >= module->start && address < module->end)
            return address - module->bias;
    return 0;
}

const char *facts_log_path(const struct facts *facts)
{
    const struct label_record *label;
    FOR_EACH_RECORD (label, facts, 0, RECORD_LABEL)
        if (label->kind == LABEL_LOG_FILE)
            return label->text;
    return NULL;
}

uint64_t facts_eager_limit(const struct facts *facts, int from, int to)
{
    if (facts->settings.real || !is_rank(facts, from) || !is_rank(facts, to) ||
        !facts->ranks[from].slot || !facts->ranks[to].slot)
        return facts->settings.eager_limit;
    return network_medium(facts->platform, facts->ranks[from].slot->node,
                          facts->ranks[to].slot->node)
        ->eager_limit;
}
