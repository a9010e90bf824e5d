/* Accesses to the same bytes of a window, of which one writes, with nothing to order them. */
#include "checker/diagnosis.h"
#include "model/hash.h"

enum { ACCESSES_COMPARED = 2048, MOST_RACES = 64 };

struct access {
    const struct access_record *record;
    uint32_t complete_at; /* its rank's tick */
    uint32_t landed_at;   /* the target's, where that has to wait for it too */
};

/* One rank's dealings with one part of a window; or, for ANY_RANK, everybody's. */
struct dealings {
    GQueue open[2]; /* by whether they fetch */
    GQueue unlanded;
    GPtrArray *earlier[2]; /* by whether they are local */
    bool polls;
};

static void dealings_free(void *freed)
{
    struct dealings *dealings = freed;
    for (int i = 0; i < 2; i++) {
        g_queue_clear(&dealings->open[i]);
        g_ptr_array_unref(dealings->earlier[i]);
    }
    g_queue_clear(&dealings->unlanded);
    g_free(dealings);
}

static struct dealings *dealings_of(GHashTable *all, uint64_t window, int target, int rank)
{
    void *key = GSIZE_TO_POINTER(hash_pair(hash_pair(window, (uint64_t)target), (uint64_t)rank));
    struct dealings *dealings = g_hash_table_lookup(all, key);
    if (!dealings) {
        dealings = g_new(struct dealings, 1);
        *dealings = (struct dealings){.earlier = {g_ptr_array_new(), g_ptr_array_new()}};
        g_hash_table_insert(all, key, dealings);
    }
    return dealings;
}

static bool is_local(const struct access_record *record)
{
    return record->kind <= ACCESS_STORE;
}

static bool only_reads(const struct access_record *record)
{
    return record->kind == ACCESS_LOAD || record->kind == ACCESS_GET ||
           record->kind == ACCESS_ATOMIC_READ;
}

static void complete(GQueue *open, const struct completion_record *completion, GQueue *unlanded)
{
    for (GList *link = open->head, *next; link; link = next) {
        struct access *access = link->data;
        uint32_t issued_at = access->record->clock[completion->rank];
        next = link->next;
        if (issued_at >= completion->tick || issued_at > completion->until)
            return;
        if (issued_at < completion->since)
            continue;
        access->complete_at = completion->tick;
        if (completion->lands_later && !only_reads(access->record)) {
            access->landed_at = UINT32_MAX;
            g_queue_push_tail(unlanded, access);
        }
        g_queue_delete_link(open, link);
    }
}

static bool precedes(const struct access *first, const struct access *second)
{
    const struct access_record *later = second->record;
    return later->clock[first->record->rank] >= first->complete_at &&
           (!is_local(later) || later->clock[later->rank] >= first->landed_at);
}

static bool may_coincide(const struct access_record *first, const struct access_record *second,
                         bool target_polls)
{
    if (only_reads(first) && only_reads(second))
        return true;
    if (first->kind >= ACCESS_ACCUMULATE && second->kind >= ACCESS_ACCUMULATE)
        return first->operation == second->operation || first->rank == second->rank ||
               first->kind != ACCESS_ACCUMULATE || second->kind != ACCESS_ACCUMULATE;
    /* MPI allows watching one's own window for an update, and what is seen orders the rest. */
    return target_polls && first->rank != second->rank &&
           (is_local(first) ? second : first)->is_under_lock &&
           (is_local(first) || is_local(second));
}

static struct phrase deed_of(const struct access_record *record, int64_t byte)
{
    if (is_local(record))
        return only_reads(record) ? phrase("reads byte %ld of its own window", byte)
                                  : phrase("writes byte %ld of its own window", byte);
    return only_reads(record) ? phrase("reads byte %ld of rank %d's window", byte, record->target)
                              : phrase("writes byte %ld of rank %d's window", byte, record->target);
}

static struct phrase name_of(const struct access_record *record)
{
    if (record->origin.function)
        return phrase("%s", function_name(record->origin.function));
    return only_reads(record) ? phrase("a load by the window's owner")
                              : phrase("a store by the window's owner");
}

static void report_race(struct diagnosis *diagnosis, const struct access_record *first,
                        const struct access_record *second, int64_t byte)
{
    if (is_local(first) ||
        (!is_local(second) && second->origin.function < first->origin.function)) {
        report_race(diagnosis, second, first, byte);
        return;
    }
    struct finding *finding = diagnosis_finding(
        diagnosis, FINDING_RMA_RACE, SEVERITY_WARNING, MAX(first->time_ns, second->time_ns),
        phrase("%s and %s reach the same bytes of a window in no fixed order", name_of(first).text,
               name_of(second).text)
            .text);
    bool both_update = !only_reads(first) && !only_reads(second) && !is_local(second);
    diagnosis_add_once(diagnosis, finding,
                       &(struct place_record){first->rank, first->origin, deed_of(first, byte)});
    diagnosis_add_once(diagnosis, finding,
                       &(struct place_record){second->rank, second->origin, deed_of(second, byte)});
    finding_explain(
        finding,
        phrase("a transfer may happen at any time until its epoch is closed or flushed, and only "
               "synchronisation puts it before or after another access.")
            .text,
        (both_update
             ? phrase("give each transfer its own place, combine them with MPI_Accumulate and one "
                      "operation, or put them in separate epochs.")
             : phrase(
                   "put a fence between the two, or make each under an exclusive lock of its own."))
            .text);
}

static void compare(struct diagnosis *diagnosis, GHashTable *reported, const struct access *access,
                    const GPtrArray *earlier, bool target_polls)
{
    const struct access_record *record = access->record;
    for (guint i = earlier->len > ACCESSES_COMPARED ? earlier->len - ACCESSES_COMPARED : 0;
         i < earlier->len && g_hash_table_size(reported) < MOST_RACES; i++) {
        const struct access *other = earlier->pdata[i];
        int64_t byte;
        if (precedes(other, access) || precedes(access, other) ||
            may_coincide(other->record, record, target_polls) ||
            !byte_runs_meet(&other->record->runs, &record->runs, &byte))
            continue;
        if (g_hash_table_add(reported, GSIZE_TO_POINTER(hash_pair(other->record->origin.word,
                                                                  record->origin.word))))
            report_race(diagnosis, other->record, record, byte);
    }
}

static void apply_completion(GHashTable *all, const struct completion_record *completion)
{
    struct dealings *part = dealings_of(all, completion->window, completion->target, ANY_RANK);
    part->polls |= completion->is_sync;
    for (struct access *access;
         completion->ends_exposure && (access = g_queue_pop_head(&part->unlanded));)
        access->landed_at = completion->tick;
    for (int fetches = completion->only_reads;
         fetches < 2 && !completion->is_sync && !completion->ends_exposure; fetches++)
        complete(&dealings_of(all, completion->window, completion->target, completion->rank)
                      ->open[fetches],
                 completion, &part->unlanded);
}

void diagnose_window_races(struct diagnosis *diagnosis)
{
    const GPtrArray *records = diagnosis->facts->search_records[RECORD_ACCESS],
                    *completions = diagnosis->facts->search_records[RECORD_COMPLETION];
    g_autoptr(GHashTable) all = g_hash_table_new_full(NULL, NULL, NULL, dealings_free),
                          reported = g_hash_table_new(NULL, NULL);
    g_autofree struct access *accesses = g_new(struct access, records->len);
    for (guint i = 0; i < records->len; i++) {
        const struct access_record *record = records->pdata[i];
        bool fetches = record->kind != ACCESS_PUT && record->kind != ACCESS_ACCUMULATE;
        accesses[i] = (struct access){
            record, is_local(record) ? record->clock[record->rank] + 1 : UINT32_MAX, 0};
        if (!is_local(record))
            g_queue_push_tail(
                &dealings_of(all, record->window, record->target, record->rank)->open[fetches],
                &accesses[i]);
    }
    for (guint i = 0; i < completions->len; i++)
        apply_completion(all, completions->pdata[i]);
    for (struct access *access = accesses; access < accesses + records->len; access++) {
        struct dealings *part =
            dealings_of(all, access->record->window, access->record->target, ANY_RANK);
        for (int local = 0; local < 2 - is_local(access->record); local++)
            compare(diagnosis, reported, access, part->earlier[local], part->polls);
        g_ptr_array_add(part->earlier[is_local(access->record)], access);
    }
}
