/* Who reads and who fills the one variable that has the pattern, and what enters reductions. */
#include "base/hash.h"
#include "libmpi_sim/verify/verifier.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_OPERANDS = 1024, MOST_FILLS = 256, LARGEST_PLAIN_NUMBER = 12 };

static void cover(const struct unset_region *region, int change)
{
    touches_cover(&region->runs, true, change);
}

static void forget(struct unset_region *region)
{
    struct fresh_state *fresh = &verifier()->fresh;
    cover(region, -1);
    *region = fresh->regions[--fresh->region_count];
}

void unset_watch(uintptr_t start, size_t bytes, enum storage storage)
{
    struct fresh_state *fresh = &verifier()->fresh;
    if (bytes == 0)
        return;
    if (fresh->region_count == MOST_UNSET_REGIONS)
        forget(&fresh->regions[MOST_UNSET_REGIONS - 1]);
    struct unset_region *region = &fresh->regions[fresh->region_count++];
    *region = (struct unset_region){byte_runs_of((int64_t)start, (int64_t)bytes, 1, 0), storage};
    cover(region, 1);
}

void unset_forget_frames_below(uintptr_t address)
{
    struct fresh_state *fresh = &verifier()->fresh;
    for (int i = fresh->region_count - 1; i >= 0; i--)
        if (fresh->regions[i].storage == STORAGE_FRAME &&
            fresh->regions[i].runs.start < (int64_t)address)
            forget(&fresh->regions[i]);
}

static const struct byte_runs *region_of(const struct byte_runs *runs)
{
    int64_t shared;
    for (int i = 0; i < verifier()->fresh.region_count; i++)
        if (byte_runs_meet(&verifier()->fresh.regions[i].runs, runs, &shared))
            return &verifier()->fresh.regions[i].runs;
    return NULL;
}

static OUT_OF_LINE void record_use(enum unset_use use, const struct byte_runs *region,
                                   int64_t start, int64_t end, struct call_site caller)
{
    struct unset_use_record record = {
        process->host.rank, use, caller, start - region->start, end - region->start, region->bytes};
    bool is_fill = use == UNSET_FILLED;
    if (is_fill && verifier()->fresh.fills_recorded == MOST_FILLS)
        return;
    if (!fresh_is_first(
            hash_pair(hash_pair(caller.word, use), is_fill ? (uint64_t)record.start : 0)))
        return;
    verifier()->fresh.fills_recorded += is_fill;
    process_record(RECORD_UNSET_USE, &record, sizeof record);
}

/* The first word of a stretch that has the pattern, or -1. A few of its bytes may be there by
 * chance. */
static int64_t first_unset_byte(int64_t start, int64_t end)
{
    int64_t needed = MIN(end - start, (int64_t)sizeof(int)), seen = 0;
    for (int64_t at = start; at < end; at++) {
        seen = *(const char *)at == FILL_PATTERN ? seen + 1 : 0;
        if (seen == needed)
            return start + ((at + 1 - needed - start) & -(int64_t)sizeof(int));
    }
    return -1;
}

void unset_note_access(const struct byte_runs *runs, enum use use, struct call_site caller)
{
    absent_result_note_access(runs, use, caller);
    const struct byte_runs *region = region_of(runs);
    if (!region || (use == USE_WRITE && !caller.function))
        return;
    int64_t low = region->start, high = byte_runs_end(region);
    if (use == USE_WRITE) {
        record_use(UNSET_FILLED, region, MAX(low, runs->start), MIN(high, byte_runs_end(runs)),
                   caller);
        return;
    }
    for (int64_t i = 0; i < runs->count; i++) {
        int64_t start = runs->start + i * runs->stride, end = MIN(high, start + runs->bytes),
                unset = first_unset_byte(MAX(low, start), end);
        if (unset >= 0) {
            record_use(UNSET_READ, region, unset, end, caller);
            return;
        }
    }
}

void verify_left_unset(enum unset_use use, const void *address)
{
    int64_t at = (int64_t)address;
    if (!verifier() || !current_call)
        return;
    if (use == UNSET_NO_RESULT)
        absent_result_watch(address);
    const struct byte_runs *region = region_of(&(struct byte_runs){at, 1, 1, 1});
    if (region && *(const char *)address == FILL_PATTERN)
        record_use(use, region, at, at + 1, current_call->caller);
}

static void record_operand(uint64_t value)
{
    struct operand_record record = {process->host.rank, current_call->caller, value};
    if (verifier()->fresh.operands_recorded++ < MOST_OPERANDS)
        process_record(RECORD_OPERAND, &record, sizeof record);
}

void verify_input(const int values[], int count)
{
    if (!fresh_is_filled() || count <= 0)
        return;
    struct byte_runs runs = byte_runs_of((int64_t)values, count * (int64_t)sizeof *values, 1, 0);
    unset_note_access(&runs, USE_READ, current_call->caller);
    record_operand(byte_runs_checksum(&runs));
}

/* An array may have parts whose sum nobody looks at, so it counts only if none of it is set. */
void verify_operand(struct stream stream, MPI_Count count)
{
    MPI_Count item_bytes = stream.type->size;
    if (!fresh_is_filled() || count == 0 || item_bytes == 0 || item_bytes > LARGEST_PLAIN_NUMBER)
        return;
    char item[LARGEST_PLAIN_NUMBER], unset[LARGEST_PLAIN_NUMBER];
    memset(unset, FILL_PATTERN, sizeof unset);
    bool is_unset = true;
    for (MPI_Count i = 0; i < count && is_unset; i++, stream.offset += item_bytes) {
        stream_pack(stream, item, item_bytes);
        is_unset = memcmp(item, unset, (size_t)item_bytes) == 0;
    }
    struct byte_runs runs = byte_runs_of((int64_t)item, item_bytes, 1, 0);
    record_operand(count == 1 ? byte_runs_checksum(&runs) : is_unset);
}
