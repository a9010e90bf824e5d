/* Fills fresh memory as the replay says. job/fill.h has the idea. */
#include "base/hash.h"
#include "libmpi_sim/verify/verifier.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

/* A program may reserve far more than it uses, so a large object gets only its two ends filled. */
enum { FILLED_HEAD_BYTES = 4 << 20, FILLED_TAIL_BYTES = 64 << 10 };

static const struct module_record *program(void)
{
    return process->modules[0];
}

void fresh_open(void)
{
    struct stat status;
    struct fresh_state *fresh = &verifier()->fresh;
    if (fresh->fill.is_on || !process->host.job->replay.fill.is_on)
        return;
    fresh->program = stat("/proc/self/exe", &status) == 0 ? status.st_ino : 0;
    fresh->fill = process->host.job->replay.fill;
    if (touches_are_seen())
        verifier()->filter->fills = true;
}

bool fresh_is_filled(void)
{
    return verifier() && verifier()->fresh.fill.is_on && !verifier()->fresh.is_busy &&
           thread_runs_alone();
}

bool fresh_is_first(uint64_t key)
{
    struct fresh_state *fresh = &verifier()->fresh;
    fresh->is_busy = true; /* the set allocates */
    bool is_first = key_set_add(&fresh->seen, key);
    fresh->is_busy = false;
    return is_first;
}

/* The program's size is part of the key, so that a token names nothing once the source is mended.
 */
static uint64_t hash_of(const struct fresh_record *record)
{
    if (address_is_python(record->made_at.return_address))
        return hash_pair(record->made_at.return_address, 0);
    uint64_t code = record->made_at.return_address - program()->bias;
    return hash_pair(hash_pair(code, (uint64_t)record->place),
                     verifier()->filter->code_end - program()->bias);
}

static void fill(char *start, struct fresh_record record)
{
    struct fill wanted = verifier()->fresh.fill;
    record.rank = process->host.rank;
    record.key = hash_of(&record) % FILL_KEYS;
    bool is_first = fresh_is_first(record.key), has_pattern = fill_has_pattern(wanted, record.key);
    if (is_first)
        process_record(RECORD_FRESH, &record, sizeof record);
    if (record.storage == STORAGE_STATIC && !(is_first && has_pattern))
        return;
    size_t head = MIN(record.bytes, FILLED_HEAD_BYTES),
           tail = MIN(record.bytes - head, FILLED_TAIL_BYTES);
    memset(start, has_pattern ? FILL_PATTERN : 0, head);
    memset(start + record.bytes - tail, has_pattern ? FILL_PATTERN : 0, tail);
    if (has_pattern && wanted.count == 1)
        unset_watch((uintptr_t)start, record.bytes, record.storage);
}

static const struct frame_variable *first_variable_at(const struct frame_variables *all,
                                                      uint64_t code)
{
    uint32_t low = 0, high = all->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const struct frame_variable *variable = &all->items[middle];
        if (variable->program != verifier()->fresh.program
                ? variable->program < verifier()->fresh.program
                : variable->function_end <= code)
            low = middle + 1;
        else
            high = middle;
    }
    return &all->items[low];
}

HOOK void MPIX_Sim_enter_frame(const void *low, void *frame_pointer, const void *code)
{
    if (!fresh_is_filled())
        return;
    const struct frame_variables *all = &process->host.job->replay.variables;
    uint64_t bias = program()->bias, at = (uintptr_t)code - bias;
    unset_forget_frames_below((uintptr_t)frame_pointer);
    for (const struct frame_variable *variable = first_variable_at(all, at);
         variable < all->items + all->count && variable->program == verifier()->fresh.program &&
         variable->function_start <= at;
         variable++) {
        bool is_static = variable->storage == STORAGE_STATIC;
        char *start = (is_static ? (char *)bias : (char *)frame_pointer) + variable->place;
        if (is_static ||
            (start > (const char *)low && start + variable->bytes <= (char *)frame_pointer))
            fill(start, (struct fresh_record){
                            .storage = variable->storage,
                            .made_at = call_site_at((void *)(bias + variable->function_start), 0),
                            .place = variable->place,
                            .bytes = variable->bytes});
    }
}

HOOK void MPIX_Sim_extend_frame(void *start, size_t bytes, const void *code)
{
    if (fresh_is_filled())
        fill(start, (struct fresh_record){.storage = STORAGE_FRAME,
                                          .made_at = call_site_at(code, 0),
                                          .bytes = bytes});
}

void verify_fresh(void *memory, size_t bytes, struct call_site caller)
{
    if (!memory || !fresh_is_filled())
        return;
    verifier()->fresh.is_busy = true;
    uintptr_t code = program_frame_from(caller.return_address);
    verifier()->fresh.is_busy = false;
    if (code)
        fill(memory, (struct fresh_record){.storage = STORAGE_HEAP,
                                           .made_at = call_site_at((void *)code, caller.function),
                                           .bytes = bytes});
}

HOOK void MPIX_Sim_fresh(void *memory, size_t bytes, const void *code)
{
    if (fresh_is_filled() && !current_call)
        verify_fresh(memory, bytes, call_site_at(code, 0));
}
