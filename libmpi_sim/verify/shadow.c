/* Shadow memory: for every four bytes that threads use, the latest accesses by the program and by
 * MPI. An access that has to make room is forgotten, which can hide a mistake but never invents
 * one.
 */
#include "libmpi_sim/verify/threads.h"

#include <string.h>
#include <sys/param.h>

enum {
    PAGE_BYTES = 1024,
    MOST_PAGES = 1 << 14, /* 16 MiB of the program's memory, and twelve times that of ours */
    PAGE_SLOTS = 2 * MOST_PAGES,
    SITE_BITS = 14,
    SITE_SLOTS = 1 << SITE_BITS,
    LARGEST_FLAG_BYTES = 8,
};

struct access {
    uint32_t epoch;
    uint16_t site;
    uint8_t thread, bytes; /* a bit for each */
};

struct cell {
    struct accesses {
        struct access store, loads[2];
    } by_program, by_mpi;
};

struct page {
    struct cell cells[PAGE_BYTES / SHADOW_BYTES];
};

struct shadow {
    uint32_t page_count, site_count;
    struct page_slot {
        uintptr_t number; /* plus 1 */
        struct page *page;
    } slots[PAGE_SLOTS];
    struct call_site sites[SITE_SLOTS];
    struct page pages[MOST_PAGES];
};

static uint64_t scatter(uint64_t number, int bits)
{
    return number * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
}

static struct shadow *shadow(void)
{
    if (!thread_checks()->shadow)
        thread_checks()->shadow = threads_map(sizeof(struct shadow));
    return thread_checks()->shadow;
}

static void *give_up(void)
{
    thread_checks()->is_full = true;
    verify_note_unchecked(UNCHECKED_THREAD_MEMORY);
    return NULL;
}

static inline struct cell *cell_at(struct shadow *self, uintptr_t address, bool makes)
{
    uintptr_t number = address / PAGE_BYTES + 1;
    uint64_t place = scatter(number, __builtin_ctz(PAGE_SLOTS));
    while (self->slots[place].number != number) {
        if (self->slots[place].number) {
            place = (place + 1) % PAGE_SLOTS;
            continue;
        }
        if (!makes || self->page_count == MOST_PAGES)
            return makes ? give_up() : NULL;
        struct page *page = memset(&self->pages[self->page_count++], 0, sizeof *page);
        self->slots[place] = (struct page_slot){number, page};
    }
    return &self->slots[place].page->cells[address % PAGE_BYTES / SHADOW_BYTES];
}

static inline uint16_t site_number(struct shadow *self, struct call_site caller)
{
    uint64_t place = scatter(caller.word, SITE_BITS);
    while (self->sites[place].word != caller.word) {
        if (self->sites[place].word)
            place = (place + 1) % SITE_SLOTS;
        else if (++self->site_count < SITE_SLOTS * 3 / 4)
            self->sites[place] = caller;
        else
            return give_up(), 0;
    }
    return (uint16_t)place;
}

static inline bool races(struct access earlier, uint8_t bytes)
{
    return earlier.bytes & bytes && is_concurrent(earlier.thread, earlier.epoch);
}

static inline bool find(const struct shadow *self, struct access earlier, enum use use,
                        uint8_t bytes, struct shadow_conflict *found)
{
    if (!races(earlier, bytes))
        return false;
    *found =
        (struct shadow_conflict){{earlier.thread, earlier.epoch, self->sites[earlier.site]}, use};
    return true;
}

static inline bool find_among(const struct shadow *self, const struct accesses *earlier,
                              uint8_t bytes, enum use use, struct shadow_conflict *found)
{
    return find(self, earlier->store, USE_WRITE, bytes, found) ||
           (use == USE_WRITE && (find(self, earlier->loads[0], USE_READ, bytes, found) ||
                                 find(self, earlier->loads[1], USE_READ, bytes, found)));
}

static inline bool check_cell(const struct shadow *self, const struct cell *cell, uint8_t bytes,
                              enum use use, bool is_mpis, struct shadow_conflict *found)
{
    return find_among(self, &cell->by_mpi, bytes, use, found) ||
           (is_mpis && find_among(self, &cell->by_program, bytes, use, found));
}

/* The two loads that are kept are of different threads. */
static inline void record_in(struct cell *cell, struct access access, enum use use, bool is_mpis)
{
    struct accesses *own = is_mpis ? &cell->by_mpi : &cell->by_program;
    struct access *entry = &own->store;
    if (use == USE_READ)
        entry =
            &own->loads[own->loads[0].bytes && own->loads[0].thread != access.thread &&
                        (own->loads[1].thread == access.thread || races(own->loads[0], UINT8_MAX))];
    if (entry->thread == access.thread && entry->epoch == access.epoch)
        access.bytes |= entry->bytes;
    *entry = access;
}

static inline uint8_t bytes_within(uintptr_t at, uintptr_t end)
{
    return (uint8_t)(((1U << MIN(end - at, SHADOW_BYTES)) - 1) << at % SHADOW_BYTES &
                     ((1U << SHADOW_BYTES) - 1));
}

#define FOR_EACH_CELL(at, start, end) \
    for (uintptr_t at = start; at < (end); at = (at | (SHADOW_BYTES - 1)) + 1)

bool shadow_check(const struct byte_runs *runs, enum use use, struct call_site caller,
                  struct shadow_conflict *found)
{
    struct shadow *self = shadow();
    for (int64_t i = 0; i < runs->count && !thread_checks()->is_full; i++) {
        uintptr_t start = (uintptr_t)(runs->start + i * runs->stride),
                  end = start + (uintptr_t)runs->bytes;
        FOR_EACH_CELL(at, start, end)
        {
            const struct cell *cell = cell_at(self, at, false);
            if (!cell)
                at |= PAGE_BYTES - 1;
            else if (check_cell(self, cell, bytes_within(at, end), use, caller.function, found))
                return true;
        }
    }
    return false;
}

void shadow_record(const struct byte_runs *runs, enum use use, struct deed deed)
{
    struct shadow *self = shadow();
    struct access access = {deed.epoch, site_number(self, deed.caller), (uint8_t)deed.thread, 0};
    for (int64_t i = 0; i < runs->count && !thread_checks()->is_full; i++) {
        uintptr_t start = (uintptr_t)(runs->start + i * runs->stride),
                  end = start + (uintptr_t)runs->bytes;
        FOR_EACH_CELL(at, start, end)
        {
            struct cell *cell = cell_at(self, at, true);
            if (!cell)
                return;
            access.bytes = bytes_within(at, end);
            record_in(cell, access, use, deed.caller.function);
        }
    }
}

/* A load that sees a concurrent store may be waiting for it, as in `while (!ready)`. That is a data
 * race but none of MPI's, so the reader is taken to come after the writer. */
bool shadow_touch(uintptr_t address, size_t bytes, enum use use, struct call_site caller,
                  struct shadow_conflict *found)
{
    struct shadow *self = shadow();
    struct access access = {own_epoch(), site_number(self, caller), (uint8_t)own_slot(), 0};
    bool has_found = false;
    FOR_EACH_CELL(at, address, address + bytes)
    {
        struct cell *cell = thread_checks()->is_full ? NULL : cell_at(self, at, true);
        if (!cell)
            break;
        access.bytes = bytes_within(at, address + bytes);
        has_found = has_found || check_cell(self, cell, access.bytes, use, false, found);
        if (use == USE_READ && bytes <= LARGEST_FLAG_BYTES &&
            races(cell->by_program.store, access.bytes))
            threads_come_after(cell->by_program.store.thread);
        record_in(cell, access, use, false);
    }
    return has_found;
}

void shadow_forget(uintptr_t address, size_t bytes)
{
    struct shadow *self = thread_checks() ? thread_checks()->shadow : NULL;
    for (uintptr_t at = address, end = address + bytes, next; self && at < end; at = next) {
        next = MIN(end, (at | (PAGE_BYTES - 1)) + 1);
        struct cell *first = cell_at(self, at, false);
        if (first)
            memset(first, 0, ((next - 1) / SHADOW_BYTES - at / SHADOW_BYTES + 1) * sizeof *first);
    }
}

void shadow_expire(void)
{
    struct shadow *self = thread_checks()->shadow;
    if (!self || self->page_count < MOST_PAGES / 2)
        return;
    memset(self->slots, 0, sizeof self->slots);
    self->page_count = 0;
    thread_checks()->is_full = false;
}
