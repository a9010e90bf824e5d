/* Ranks that reach the same bytes of a file, of which one writes, with nothing to order them. */
#include "checker/file_races.h"

#include "base/tools/text.h"

enum { MOST_COMPARISONS = 10000000 };

const char *file_path(const struct facts *facts, uint64_t file)
{
    FOR_EACH_POINTER (const struct file_record, record, facts->search_records[RECORD_FILE])
        if (record->file == file)
            return record->path;
    return "";
}

static bool precedes(const struct file_access_record *first,
                     const struct file_access_record *second)
{
    return first->rank == second->rank || second->clock[first->actor] > first->clock[first->actor];
}

/* As far as both were kept. */
static bool write_other_data(const struct facts *facts, const struct file_access_record *first,
                             const struct file_access_record *second)
{
    int width = clock_width(facts->first_size, facts->settings.thread_room);
    int64_t start = MAX(first->start, second->start),
            end = MIN(first->start + first->kept_bytes, second->start + second->kept_bytes);
    if (end <= start)
        return first->start != second->start || first->end != second->end;
    return memcmp((const char *)(first->clock + width) + (start - first->start),
                  (const char *)(second->clock + width) + (start - second->start),
                  (size_t)(end - start)) != 0;
}

/* What a rank empties and then writes itself is judged by those writes. */
static bool is_rewritten(const GPtrArray *all, const struct file_access_record *emptying,
                         const struct file_access_record *write)
{
    FOR_EACH_POINTER (const struct file_access_record, own, all)
        if (own->file == write->file && own->rank == emptying->rank && own->kind == FILE_WRITE &&
            own->start < write->end && write->start < own->end)
            return true;
    return false;
}

/* The first's kind is not the lesser. */
static bool conflict(const struct facts *facts, const struct file_access_record *first,
                     const struct file_access_record *second)
{
    if (first->kind == second->kind)
        return first->kind == FILE_WRITE && write_other_data(facts, first, second);
    return first->kind != FILE_TRUNCATE ||
           !is_rewritten(facts->search_records[RECORD_FILE_ACCESS], first, second);
}

static struct phrase access_phrase(const struct file_access_record *access)
{
    if (access->kind == FILE_TRUNCATE)
        return phrase("opens the file, which empties it");
    if (!access->caller.function)
        return phrase("opens the file, and writes bytes %ld to %ld", access->start,
                      access->end - 1);
    return access->kind == FILE_READ
               ? phrase("reads bytes %ld to %ld", access->start, access->end - 1)
               : phrase("writes bytes %ld to %ld", access->start, access->end - 1);
}

static void report_race(struct diagnosis *diagnosis, const struct file_access_record *first,
                        const struct file_access_record *second)
{
    g_autofree char *name = text_printable(basename(file_path(diagnosis->facts, first->file)));
    struct finding *finding = diagnosis_finding(
        diagnosis, FINDING_RACE, SEVERITY_WARNING, MAX(first->time_ns, second->time_ns),
        second->kind == FILE_READ
            ? phrase("one rank reads the same bytes of the file %s that another writes, in no "
                     "fixed order",
                     name)
            : phrase("two ranks overwrite the same bytes of the file %s in no fixed order", name));
    diagnosis_add_once(diagnosis, finding, first->rank, first->caller, access_phrase(first));
    diagnosis_add_once(diagnosis, finding, second->rank, second->caller, access_phrase(second));
    if (explain_file_opened_by_several(finding, first, second) ||
        explain_file_offset_unit(finding, first, second))
        return;
    if (second->kind == FILE_READ)
        explain(finding, phrase("nothing makes the reader wait, so it may get old data or new."),
                phrase("put MPI_File_sync, a barrier and another MPI_File_sync between the two, or "
                       "close the file and open it again."));
    else
        explain(finding,
                phrase("the writes overlap, so what the file holds depends on which comes last."),
                phrase("give each rank its own part of the file, by an offset or a view."));
}

static int compare_places(const void *left, const void *right)
{
    const struct file_access_record *one = *(void *const *)left, *other = *(void *const *)right;
    return one->file != other->file     ? COMPARE(one->file, other->file)
           : one->start != other->start ? COMPARE(one->start, other->start)
           : one->kind != other->kind   ? COMPARE(one->kind, other->kind)
                                        : COMPARE(one->rank, other->rank);
}

static bool has_shared_file(const struct facts *facts)
{
    g_autoptr(GHashTable) openers = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (struct file_record, record, facts->search_records[RECORD_FILE]) {
        const struct file_record *other = g_hash_table_lookup(openers, AS_KEY(record->file));
        if (other && other->rank != record->rank)
            return true;
        g_hash_table_insert(openers, AS_KEY(record->file), record);
    }
    return false;
}

static bool has_unrecorded_accesses(const struct facts *facts)
{
    g_autofree int *counts = g_new0(int, facts->settings.size);
    FOR_EACH_POINTER (const struct file_access_record, access,
                      facts->search_records[RECORD_FILE_ACCESS])
        if (++counts[access->rank] == MOST_FILE_ACCESSES)
            return true;
    return false;
}

static void note_limit(struct diagnosis *diagnosis)
{
    diagnosis->trace->is_incomplete = true;
    explain(diagnosis_finding(
                diagnosis, FINDING_UNCHECKED, SEVERITY_NOTE, AT_THE_END,
                phrase("the program uses files too much for every race in them to be found")),
            (struct phrase){""}, phrase("check with a smaller problem."));
}

/* One race is reported for each file. */
void diagnose_file_races(struct diagnosis *diagnosis)
{
    g_autoptr(GPtrArray) sorted =
        g_ptr_array_copy(diagnosis->facts->search_records[RECORD_FILE_ACCESS], NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);
    const struct file_access_record **all = (const struct file_access_record **)sorted->pdata;
    uint64_t reported = 0, comparisons = 0;
    for (guint i = 0; i < sorted->len; i++) {
        for (guint j = i + 1;
             j < sorted->len && all[i]->file != reported && all[j]->file == all[i]->file &&
             all[j]->start < all[i]->end && comparisons++ < MOST_COMPARISONS;
             j++) {
            bool swaps = all[i]->kind < all[j]->kind;
            const struct file_access_record *first = all[swaps ? j : i],
                                            *second = all[swaps ? i : j];
            if (precedes(first, second) || precedes(second, first) ||
                !conflict(diagnosis->facts, first, second))
                continue;
            report_race(diagnosis, first, second);
            reported = first->file;
        }
    }
    if ((comparisons > MOST_COMPARISONS || has_unrecorded_accesses(diagnosis->facts)) &&
        has_shared_file(diagnosis->facts))
        note_limit(diagnosis);
}
