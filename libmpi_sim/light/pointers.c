/* Pointers that are sent to another rank.
 *
 * Between processes, following one crashes or reads rubbish; here it would work. A message may hold
 * an address innocently, in padding or to be sent back. So the page that it names is closed while
 * the receiver runs, and only following it crashes. */
#include <sys/mman.h>

#include "job/bulk_fork.h"
#include "libmpi_sim/light/light.h"

/* These bound what innocent addresses can cost. */
enum {
    LOOKED_AT_BYTES = 512,
    MOST_PAGES = 8,
    GUARDED_TURNS = 64,
    PAGES_PER_CALL = 64,
    CALLS = 251
};

struct guarded_pages {
    int turns_left;
    unsigned count; /* so far, of which the latest are kept */
    void *pages[MOST_PAGES];
};

static void protect_all(int access)
{
    for (unsigned i = 0; i < MIN(running->guarded->count, MOST_PAGES); i++)
        mprotect(running->guarded->pages[i], 1, access);
}

void pointers_guard(void)
{
    protect_all(PROT_NONE);
}

void pointers_unguard(void)
{
    protect_all(PROT_READ | PROT_WRITE);
    if (--running->guarded->turns_left > 0)
        return;
    free(running->guarded);
    running->guarded = NULL;
}

static void guard(uintptr_t address)
{
    if (!running->guarded)
        running->guarded = heap_take_shared(sizeof *running->guarded);
    struct guarded_pages *self = running->guarded;
    protect_all(PROT_READ | PROT_WRITE);
    self->pages[self->count++ % MOST_PAGES] = (void *)(address & -(uintptr_t)getpagesize());
    self->turns_left = GUARDED_TURNS;
    protect_all(PROT_NONE);
}

static void clear_if_within(void *address, uintptr_t start, uintptr_t end)
{
    if (span_holds((struct span){start, end}, *(uintptr_t *)address))
        *(uintptr_t *)address = 0;
}

static bool is_anothers(uintptr_t address)
{
    if (span_holds(all_stacks, address)) {
        int owner = stack_owner(address);
        return owner != running->number && span_holds(stack_of(owner), address);
    }
    heap_visit_own(clear_if_within, &address);
    return span_holds(all_heaps, address);
}

void pointers_note_received(const void *data, uint64_t bytes, uint64_t call)
{
    static uint8_t pages_guarded[CALLS];
    /* Forked processes have their variables at the same addresses too. */
    struct span image = rank_count < LEAST_FOR_BULK_FORK ? program_image : (struct span){0};
    uintptr_t lowest =
        MIN(image.end ? image.start : UINTPTR_MAX, MIN(all_stacks.start, all_heaps.start));
    struct span all = {lowest, MAX(image.end, MAX(all_stacks.end, all_heaps.end))};
    const uintptr_t *words = data;
    for (size_t i = 0; i < MIN(bytes, LOOKED_AT_BYTES) / sizeof *words; i++) {
        if (!span_holds(all, words[i]))
            continue;
        if (span_holds(image, words[i]))
            light_try_repeating(phrase("a message holds an address in the program"));
        if (pages_guarded[call % CALLS] < PAGES_PER_CALL && is_anothers(words[i])) {
            pages_guarded[call % CALLS]++;
            guard(words[i]);
        }
    }
}
