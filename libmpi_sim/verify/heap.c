/* The program's allocations, and the latest that it has freed. */
#include "base/resource_limits.h"
#include "libmpi_sim/verify/threads.h"

#include <malloc.h>
#include <search.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

/* Freed blocks are kept, so that their addresses are not used again. A large one gives its pages
 * back, and then costs little more than address space. */
enum {
    MOST_KEPT_BYTES = 128 << 20,
    COST_OF_KEEPING = 256,
    LARGE_BYTES = 128 << 10,
    LARGE_DISCOUNT = 16
};

/* The table's own allocations come back here. */
static bool enter(void)
{
    if (!verifier() || this_thread()->is_in_heap_table)
        return false;
    this_thread()->is_in_heap_table = true;
    pthread_mutex_lock(&verifier()->heap_lock);
    return true;
}

static void leave(void)
{
    pthread_mutex_unlock(&verifier()->heap_lock);
    this_thread()->is_in_heap_table = false;
}

static int compare_blocks(const void *left, const void *right)
{
    const struct heap_block *first = left, *second = right;
    return (first->start >= second->reach) - (second->start >= first->reach);
}

static struct heap_block *block_at(uintptr_t address)
{
    struct heap_block **node = tfind(&(struct heap_block){.start = address, .reach = address + 1},
                                     &verifier()->heap_blocks, compare_blocks);
    return node ? *node : NULL;
}

bool heap_find(uintptr_t address, struct heap_block *found)
{
    if (!enter())
        return false;
    const struct heap_block *block = block_at(address);
    if (block)
        *found = *block;
    leave();
    return block != NULL;
}

void verify_allocated(void *memory, size_t bytes, struct call_site caller)
{
    if (!memory || !verifier() || !verifier()->sees_frees || !enter())
        return;
    struct heap_block *block = allocate(1, sizeof *block);
    *block = (struct heap_block){(uintptr_t)memory,
                                 (uintptr_t)memory + malloc_usable_size(memory) + sizeof(size_t),
                                 bytes,
                                 caller,
                                 {{0}},
                                 NULL};
    verifier()->heap_low =
        verifier()->heap_high ? MIN(verifier()->heap_low, block->start) : block->start;
    verifier()->heap_high = MAX(verifier()->heap_high, block->reach);
    struct heap_block **node = tsearch(block, &verifier()->heap_blocks, compare_blocks);
    if (!node || *node != block)
        free(block);
    leave();
}

HOOK void MPIX_Sim_allocated(void *block, size_t bytes, const void *code)
{
    if (!verifier())
        return;
    verifier()->sees_frees = true;
    if (block && thread_checks() && thread_runs_alone())
        thread_buffers_forget((uintptr_t)block, bytes);
    if (!current_call)
        verify_allocated(block, bytes, call_site_at(code, 0));
}

static void forget(struct heap_block *block)
{
    tdelete(block, &verifier()->heap_blocks, compare_blocks);
    free(block);
}

static size_t cost_of(const struct heap_block *block)
{
    return COST_OF_KEEPING + block->bytes / (block->bytes >= LARGE_BYTES ? LARGE_DISCOUNT : 1);
}

static size_t most_kept_bytes(void)
{
    size_t *most = &verifier()->most_kept_bytes;
    return *most ? *most
                 : (*most = MIN(MOST_KEPT_BYTES,
                                MIN(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)) / 8 /
                                    LARGE_DISCOUNT));
}

static void keep(struct heap_block *block)
{
    uintptr_t page = (uintptr_t)getpagesize(), first = roundup(block->start, page);
    if (block->bytes >= LARGE_BYTES)
        madvise((void *)first, (block->start + block->bytes - first) & -page, MADV_DONTNEED);
    *(verifier()->newest_freed ? &verifier()->newest_freed->next_freed
                               : &verifier()->oldest_freed) = block;
    verifier()->newest_freed = block;
    for (verifier()->kept_bytes += cost_of(block);
         verifier()->kept_bytes > most_kept_bytes() && verifier()->oldest_freed != block;) {
        struct heap_block *oldest = verifier()->oldest_freed;
        verifier()->oldest_freed = oldest->next_freed;
        verifier()->kept_bytes -= cost_of(oldest);
        free((void *)oldest->start);
        forget(oldest);
        verify_note_unchecked(UNCHECKED_FREED_MEMORY);
    }
}

HOOK bool MPIX_Sim_freed(void *memory, bool may_keep, const void *code)
{
    if (!memory || !enter())
        return false;
    struct heap_block *block = block_at((uintptr_t)memory);
    bool is_known = block && block->start == (uintptr_t)memory,
         is_freed_twice = is_known && block->freed_at.word;
    struct call_site freer = current_call ? current_call->caller : call_site_at(code, 0);
    if (is_known)
        free_check_maker(block->allocated_at, freer);
    if (is_known && !is_freed_twice) {
        block->freed_at = freer;
        touches_note_free(block->start, block->bytes, block->freed_at);
        if (may_keep)
            keep(block);
        else
            forget(block);
    }
    leave();
    if (is_freed_twice)
        abort(); /* as the C library would */
    return is_known && may_keep;
}
