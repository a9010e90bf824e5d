/* Accesses to the same bytes of a window, of which one writes, with nothing to order them. */
#include "checker/window_races.h"

#include "base/hash.h"

/* Some seconds' worth. Only many thousands of different, overlapping accesses need more. */
enum { MOST_COMPARISONS = 200000000 };

struct ending {
    int32_t completer, lander; /* the actors whose ticks these are */
    uint32_t complete_at;
    uint32_t landed_at; /* at the target, where that has to wait for it too */
};

struct access {
    const struct access_record *record;
    struct ending ending, with_earlier; /* the second also covers those before it in its series */
};

/* One rank's traffic with one part of a window; or, for ANY_RANK, everybody's. */
struct traffic {
    GQueue open[2]; /* by whether they fetch */
    GQueue unlanded;
    GPtrArray *series; /* of all ranks: each has those that one line made to the same bytes */
};

static void traffic_free(void *freed)
{
    struct traffic *traffic = freed;
    for (int i = 0; i < 2; i++)
        g_queue_clear(&traffic->open[i]);
    g_ptr_array_unref(traffic->series);
    g_queue_clear(&traffic->unlanded);
    g_free(traffic);
}

static struct traffic *traffic_of(GHashTable *all, uint64_t window, int target, int rank)
{
    uint64_t key = hash_pair(hash_pair(window, (uint64_t)target), (uint64_t)rank);
    struct traffic *traffic = structure_under(all, key, sizeof *traffic);
    if (!traffic->series)
        traffic->series = g_ptr_array_new();
    return traffic;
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
        next = link->next;
        if (access->record->issue > completion->until)
            return;
        if (access->record->issue < completion->since)
            continue;
        access->ending.completer = completion->actor;
        access->ending.complete_at = completion->tick;
        if (completion->lands_later && !only_reads(access->record)) {
            access->ending.landed_at = UINT32_MAX;
            g_queue_push_tail(unlanded, access);
        }
        g_queue_delete_link(open, link);
    }
}

static bool precedes(struct ending first, const struct access *second)
{
    const struct access_record *later = second->record;
    return later->clock[first.completer] >= first.complete_at &&
           (!access_is_direct(later) || later->clock[first.lander] >= first.landed_at);
}

static bool may_coincide(const struct access_record *first, const struct access_record *second)
{
    if (only_reads(first) && only_reads(second))
        return true;
    if (first->kind >= ACCESS_ACCUMULATE && second->kind >= ACCESS_ACCUMULATE)
        return first->rank == second->rank || accumulates_agree(first, second);
    return access_is_direct(first) && access_is_direct(second) && first->rank == second->rank;
}

static struct phrase access_phrase(const struct access_record *record, int64_t byte)
{
    if (access_is_direct(record) && record->rank == record->target)
        return only_reads(record) ? phrase("reads byte %ld of its own window", byte)
                                  : phrase("writes byte %ld of its own window", byte);
    return only_reads(record) ? phrase("reads byte %ld of rank %d's window", byte, record->target)
                              : phrase("writes byte %ld of rank %d's window", byte, record->target);
}

static struct phrase name_of(const struct access_record *record)
{
    if (record->caller.function)
        return phrase("%s", function_name(record->caller.function));
    if (record->rank != record->target)
        return only_reads(record) ? phrase("a load by another rank")
                                  : phrase("a store by another rank");
    return only_reads(record) ? phrase("a load by the window's owner")
                              : phrase("a store by the window's owner");
}

static void note_polling(struct diagnosis *diagnosis)
{
    explain(
        diagnosis_finding(diagnosis, FINDING_UNCHECKED, SEVERITY_NOTE, AT_THE_END,
                          phrase("some loads and stores in a window were taken to be in order")),
        phrase(
            "MPI does not order them, but the program may do so by watching a flag in the window."),
        (struct phrase){""});
}

static void report_race(struct diagnosis *diagnosis, const struct access_record *first,
                        const struct access_record *second, int64_t byte, bool has_flag)
{
    if (access_is_direct(first) != access_is_direct(second)
            ? access_is_direct(first)
            : second->caller.function < first->caller.function) {
        report_race(diagnosis, second, first, byte, has_flag);
        return;
    }
    struct window_race race = {first, second, byte};
    if (race_is_ordered_by_fetch(diagnosis->facts, race))
        return;
    if (race_may_be_polled(diagnosis, race, has_flag)) {
        note_polling(diagnosis);
        return;
    }
    struct finding *finding = diagnosis_finding(
        diagnosis, FINDING_RMA_RACE, SEVERITY_WARNING, MAX(first->time_ns, second->time_ns),
        phrase("%s and %s reach the same bytes of a window in no fixed order", name_of(first).text,
               name_of(second).text));
    bool both_update = !only_reads(first) && !only_reads(second) && !access_is_direct(second);
    bool is_repeated = first->rank == second->rank && first->caller.word == second->caller.word;
    for (int i = 0; i < 2; i++) {
        const struct access_record *access = i ? second : first;
        struct phrase detail = access_phrase(access, byte);
        diagnosis_add_once(diagnosis, finding, access->rank, access->caller,
                           is_repeated ? phrase("%s, twice in one epoch", detail.text) : detail);
    }
    if (finding->cause || explain_unlike_accumulates(diagnosis, finding, race) ||
        explain_lock_not_yet_held(diagnosis, finding, race) ||
        explain_shared_memory_unordered(diagnosis, finding, race) ||
        explain_flush_orders_nothing(diagnosis, finding, race))
        return;
    explain(
        finding,
        phrase("a transfer may happen at any time until its epoch is closed or flushed, and only "
               "synchronisation puts it before or after another access."),
        both_update
            ? phrase("give each transfer its own place, combine them with MPI_Accumulate and one "
                     "operation, or put them in separate epochs.")
            : phrase(
                  "put a fence between the two, or make each under an exclusive lock of its own."));
}

/* The first of the series that may still be under way when `other` begins, or NULL. If
 * `other` ends before that one begins, it also ends before the rest. */
static const struct access *first_unfinished(const GPtrArray *series, const struct access *other)
{
    guint first = 0;
    BISECT(first, series->len,
           precedes(((const struct access *)series->pdata[first])->with_earlier, other));
    return first < series->len ? series->pdata[first] : NULL;
}

struct race {
    const struct access *earlier, *later;
    int64_t byte;
};

/* Keeps the earliest race of each pair of lines. */
static void note_race(GHashTable *races, const struct access *one, const struct access *other,
                      int64_t byte)
{
    struct race race = {MIN(one, other), MAX(one, other), byte};
    uint64_t key = hash_pair(race.earlier->record->caller.word, race.later->record->caller.word);
    struct race *known = structure_under(races, key, sizeof *known);
    if (!known->later || race.later < known->later ||
        (race.later == known->later && race.earlier < known->earlier))
        *known = race;
}

static const struct access_record *first_of(const GPtrArray *series)
{
    return ((const struct access *)series->pdata[0])->record;
}

/* Returns the number of comparisons. */
static guint compare_series(GHashTable *races, const GPtrArray *shorter, const GPtrArray *longer)
{
    int64_t byte;
    if (shorter->len > longer->len)
        return compare_series(races, longer, shorter);
    if (may_coincide(first_of(shorter), first_of(longer)) ||
        !byte_runs_meet(&first_of(shorter)->runs, &first_of(longer)->runs, &byte))
        return 1;
    for (guint i = 0; i < shorter->len; i++) {
        const struct access *access = shorter->pdata[i], *rival = first_unfinished(longer, access);
        if (rival && rival != access && !precedes(access->ending, rival)) {
            note_race(races, access, rival, byte);
            break;
        }
    }
    return shorter->len;
}

static int compare_starts(const void *left, const void *right)
{
    int64_t one = first_of(*(GPtrArray *const *)left)->runs.start,
            other = first_of(*(GPtrArray *const *)right)->runs.start;
    return COMPARE(one, other);
}

/* In the order of their first bytes, a series can only meet those that begin before it ends. */
static void compare_all(GHashTable *races, const struct traffic *part, uint64_t *comparisons)
{
    GPtrArray *all = part->series;
    g_ptr_array_sort(all, compare_starts);
    for (guint i = 0; i < all->len && *comparisons < MOST_COMPARISONS; i++) {
        int64_t end = byte_runs_end(&first_of(all->pdata[i])->runs);
        for (guint j = i; j < all->len && first_of(all->pdata[j])->runs.start < end; j++)
            *comparisons += compare_series(races, all->pdata[i], all->pdata[j]);
    }
}

/* Different threads' ticks do not compare, but the threads end epochs one after another. */
static struct ending later_of(struct ending earlier, struct ending own)
{
    if (earlier.completer == own.completer || earlier.complete_at == UINT32_MAX)
        own.complete_at = MAX(own.complete_at, earlier.complete_at);
    if (earlier.lander == own.lander || earlier.landed_at == UINT32_MAX)
        own.landed_at = MAX(own.landed_at, earlier.landed_at);
    return own;
}

static void add_to_series(GHashTable *all, GHashTable *all_series, struct access *access)
{
    const struct access_record *record = access->record;
    const int64_t traits[] = {(int64_t)record->window,
                              record->target,
                              record->actor,
                              record->kind,
                              (int64_t)hash_text(record->operation),
                              (int64_t)hash_text(record->unit.name),
                              record->is_under_lock,
                              record->runs.start,
                              record->runs.bytes,
                              record->runs.count,
                              record->runs.stride};
    uint64_t key = record->caller.word;
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        key = hash_pair(key, (uint64_t)traits[i]);
    GPtrArray *series = g_hash_table_lookup(all_series, GSIZE_TO_POINTER(key));
    access->with_earlier = access->ending;
    if (series) {
        const struct access *last = series->pdata[series->len - 1];
        access->with_earlier = later_of(last->with_earlier, access->ending);
    } else {
        g_hash_table_insert(all_series, GSIZE_TO_POINTER(key), series = g_ptr_array_new());
        g_ptr_array_add(traffic_of(all, record->window, record->target, ANY_RANK)->series, series);
    }
    g_ptr_array_add(series, access);
}

static int compare_races(const void *left, const void *right)
{
    const struct race *one = left, *other = right;
    return one->later != other->later ? COMPARE(one->later, other->later)
                                      : COMPARE(one->earlier, other->earlier);
}

/* A flag is read while another rank may write it, so it is among the races. */
static bool has_flag_among(struct diagnosis *diagnosis, const GList *races)
{
    for (const GList *link = races; link; link = link->next) {
        const struct race *race = link->data;
        const struct access_record *load =
            (race->earlier->record->kind == ACCESS_LOAD ? race->earlier : race->later)->record;
        if (load->kind == ACCESS_LOAD && load_may_poll(diagnosis, load))
            return true;
    }
    return false;
}

static void report_races(struct diagnosis *diagnosis, GHashTable *all)
{
    g_autoptr(GHashTable) races = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GList) parts = g_hash_table_get_values(all);
    uint64_t comparisons = 0;
    for (const GList *part = parts; part; part = part->next)
        compare_all(races, part->data, &comparisons);
    diagnosis->trace->is_incomplete |= comparisons >= MOST_COMPARISONS;
    g_autoptr(GList) found = g_list_sort(g_hash_table_get_values(races), compare_races);
    bool has_flag = has_flag_among(diagnosis, found);
    for (const GList *link = found; link; link = link->next) {
        const struct race *race = link->data;
        report_race(diagnosis, race->earlier->record, race->later->record, race->byte, has_flag);
    }
}

static void apply_completion(GHashTable *all, const struct completion_record *completion)
{
    struct traffic *part = traffic_of(all, completion->window, completion->target, ANY_RANK);
    for (struct access *access;
         completion->ends_exposure && (access = g_queue_pop_head(&part->unlanded));) {
        access->ending.lander = completion->actor;
        access->ending.landed_at = completion->tick;
    }
    for (int fetches = completion->only_reads;
         fetches < 2 && !completion->is_sync && !completion->ends_exposure; fetches++)
        complete(&traffic_of(all, completion->window, completion->target, completion->rank)
                      ->open[fetches],
                 completion, &part->unlanded);
}

void diagnose_window_races(struct diagnosis *diagnosis)
{
    const GPtrArray *records = diagnosis->facts->search_records[RECORD_ACCESS],
                    *completions = diagnosis->facts->search_records[RECORD_COMPLETION];
    g_autoptr(GHashTable)
        all = g_hash_table_new_full(NULL, NULL, NULL, traffic_free),
        series = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autofree struct access *accesses = g_new(struct access, records->len);
    for (guint i = 0; i < records->len; i++) {
        const struct access_record *record = records->pdata[i];
        bool fetches = record->kind != ACCESS_PUT && record->kind != ACCESS_ACCUMULATE;
        accesses[i] = (struct access){
            record,
            .ending = {record->actor, record->target,
                       access_is_direct(record) ? record->clock[record->actor] + 1 : UINT32_MAX,
                       0}};
        if (!access_is_direct(record))
            g_queue_push_tail(
                &traffic_of(all, record->window, record->target, record->rank)->open[fetches],
                &accesses[i]);
    }
    for (guint i = 0; i < completions->len; i++)
        apply_completion(all, completions->pdata[i]);
    for (guint i = 0; i < records->len; i++)
        add_to_series(all, series, &accesses[i]);
    report_races(diagnosis, all);
}
