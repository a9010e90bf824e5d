/* The ranks' stacks, each with a wide gap below it.
 *
 * Closing a gap costs two of the 65,530 mappings that Linux usually allows, so in a large job only
 * some are closed. Those end a runaway recursion; the others are looked at when the rank ends. */
#include <sys/mman.h>
#include <sys/resource.h>

#include "libmpi_sim/light/light.h"

enum { GAP_BYTES = 40 << 20, MOST_CLOSED_GAPS = 16384, SMALLEST_PAGE_BYTES = 4096 };
/* Tops at one offset in a page would compete for the same few lines of the cache. */
enum { LINE_BYTES = 64, TOP_OFFSETS = 8 };
#define LARGEST_STACK_BYTES (UINT64_C(1) << 30)
#define ALL_STACKS_BYTES (UINT64_C(12) << 40)

struct span all_stacks;
static size_t slot_bytes;

void stacks_reserve(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    slot_bytes = MIN(MIN(limit.rlim_cur, LARGEST_STACK_BYTES) + GAP_BYTES,
                     ALL_STACKS_BYTES / (size_t)rank_count) &
                 -(size_t)getpagesize();
    all_stacks = region_reserve(slot_bytes * (size_t)rank_count);
}

struct span stack_of(int rank)
{
    uintptr_t end = all_stacks.end - (size_t)rank * slot_bytes;
    return (struct span){end - slot_bytes + GAP_BYTES, end};
}

int stack_owner(uintptr_t address)
{
    return (int)((all_stacks.end - 1 - address) / slot_bytes);
}

static char *gap_of(int rank)
{
    return (char *)stack_of(rank).start - GAP_BYTES;
}

static bool has_closed_gap(int rank)
{
    return (rank_count - 1 - rank) % howmany(rank_count, MOST_CLOSED_GAPS) == 0;
}

uintptr_t stack_prepare(int rank)
{
    if (has_closed_gap(rank) && mprotect(gap_of(rank), GAP_BYTES, PROT_NONE) != 0)
        light_give_up(phrase("the system allows no more mappings of memory"));
    return stack_of(rank).end - (size_t)(rank % TOP_OFFSETS) * LINE_BYTES;
}

/* As a process would. */
static void fault_in_gap(void)
{
    mprotect(gap_of(running->number), GAP_BYTES, PROT_NONE);
    ((volatile char *)stack_of(running->number).start)[-1] = 0;
}

/* A large array can reach across the gap. A crash is handled on a stack of its own. */
void stack_check_depth(void)
{
    if (!span_holds(stack_of(running->number), (uintptr_t)__builtin_frame_address(0)) &&
        library->job->stop == JOB_RUNNING)
        fault_in_gap();
}

void stack_check_past(void)
{
    static const unsigned char untouched[GAP_BYTES / SMALLEST_PAGE_BYTES];
    static unsigned char is_resident[sizeof untouched];
    if (!has_closed_gap(running->number) &&
        mincore(gap_of(running->number), GAP_BYTES, is_resident) == 0 &&
        memcmp(is_resident, untouched, sizeof untouched) != 0)
        fault_in_gap();
}
