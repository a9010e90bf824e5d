/* Memory and queues inside the shared arena. Only the holder of the turn touches them. */
#include <sys/mman.h>

#include "base/resource_limits.h"
#include "libmpi_sim/sim/sim.h"

/* Freed blocks from this size up go back to the system; smaller ones are kept warm. */
#define RETURNED_BYTES (UINT64_C(64) << 20)
#define LARGEST_PAGE_BYTES (UINT64_C(64) << 10)

/* Blocks are of 1 to 8 units, then 10, 12, 14, 16, 20 and so on: at most a fifth is wasted. */
static int size_class(uint64_t bytes, uint64_t *block_bytes)
{
    uint64_t last_unit = bytes ? (bytes - 1) / ARENA_UNIT : 0;
    int shift = last_unit < 8 ? 0 : 61 - __builtin_clzl(last_unit);
    *block_bytes = (((last_unit >> shift) + 1) << shift) * ARENA_UNIT;
    return 4 * shift + (int)(last_unit >> shift);
}

static void run_out(uint64_t capacity)
{
    int resource = job_limiting_resource();
    struct phrase problem =
        phrase("the messages under way need more than the simulator's %lu MiB", capacity >> 20);
    sim.host->give_up(resource < 0 ? problem : limited_by(problem, resource));
}

void arena_use_huge_pages(uint64_t start, uint64_t bytes)
{
    char *page = (char *)sim.shared + start / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (!sim.settings->is_light)
        job_use_huge_pages(sim.job, (char *)sim.shared + start, bytes);
    else if (start + bytes > HUGE_PAGE_BYTES / 2)
        madvise(page, roundup(start % HUGE_PAGE_BYTES + bytes, HUGE_PAGE_BYTES), MADV_HUGEPAGE);
}

void *arena_take(uint64_t bytes)
{
    struct shared_state *shared = sim.shared;
    INVARIANT(sim_thread()->holds_turn);
    uint64_t capacity = MIN(sim.job->arena_bytes, sim.job->usable_bytes);
    uint64_t block_bytes;
    int class = size_class(MIN(bytes, capacity), &block_bytes);
    if (shared->free_blocks[class]) {
        ref *block = arena_at(shared->free_blocks[class]);
        shared->free_blocks[class] = *block;
        return block;
    }
    uint64_t alignment = block_bytes >= RETURNED_BYTES ? LARGEST_PAGE_BYTES : ARENA_UNIT;
    uint64_t start = (shared->arena_used + alignment - 1) & -alignment;
    if (start + block_bytes > capacity)
        run_out(capacity);
    shared->arena_used = start + block_bytes;
    if (shared->arena_used > shared->arena_in_huge_pages && block_bytes < HUGE_PAGE_BYTES) {
        arena_use_huge_pages(start, block_bytes);
        shared->arena_in_huge_pages = roundup(shared->arena_used, HUGE_PAGE_BYTES);
    }
    return (char *)shared + start;
}

void *arena_take_zeroed(uint64_t bytes)
{
    return memset(arena_take(bytes), 0, bytes);
}

ref vector_clock_copy(const uint32_t *clock)
{
    return clock ? arena_ref(memcpy(arena_take(vector_clock_bytes()), clock, vector_clock_bytes()))
                 : 0;
}

void arena_give(void *object, uint64_t bytes)
{
    INVARIANT(sim_thread()->holds_turn);
    uint64_t block_bytes;
    int class = size_class(bytes, &block_bytes);
    if (bytes >= RETURNED_BYTES)
        madvise(object, block_bytes, sim.settings->is_light ? MADV_DONTNEED : MADV_REMOVE);
    *(ref *)object = sim.shared->free_blocks[class];
    sim.shared->free_blocks[class] = arena_ref(object);
}

void queue_append(struct queue *queue, void *object)
{
    INVARIANT(sim_thread()->holds_turn);
    *(struct queue_link *)object = (struct queue_link){0, queue->last, ++sim.shared->queued};
    *(queue->last ? (ref *)arena_at(queue->last) : &queue->first) = arena_ref(object);
    queue->last = arena_ref(object);
    queue->count++;
}

void queue_remove(struct queue *queue, void *object)
{
    struct queue_link *link = object;
    INVARIANT(sim_thread()->holds_turn && queue->count > 0 && link->serial);
    INVARIANT(link->previous || queue->first == arena_ref(object));
    *(link->next ? &((struct queue_link *)arena_at(link->next))->previous : &queue->last) =
        link->previous;
    *(link->previous ? (ref *)arena_at(link->previous) : &queue->first) = link->next;
    link->serial = 0;
    queue->count--;
}

void *queue_take_first(struct queue *queue)
{
    void *first = queue_after(queue, NULL);
    if (first)
        queue_remove(queue, first);
    return first;
}
