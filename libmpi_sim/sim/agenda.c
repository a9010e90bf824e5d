/* The future, as a binary heap in the arena. */
#include <string.h>

#include "libmpi_sim/sim/sim.h"

static bool comes_before(const struct appointment *first, const struct appointment *second)
{
    if (first->time_ns != second->time_ns)
        return first->time_ns < second->time_ns;
    return first->rank != second->rank ? first->rank < second->rank
                                       : first->sequence < second->sequence;
}

static void grow(struct world *world)
{
    uint64_t old_bytes = world->agenda_capacity * sizeof(struct appointment);
    world->agenda_capacity = world->agenda_capacity ? 2 * world->agenda_capacity : 128;
    void *larger = arena_take(world->agenda_capacity * sizeof(struct appointment));
    if (old_bytes) {
        memcpy(larger, arena_at(world->agenda), old_bytes);
        arena_give(arena_at(world->agenda), old_bytes);
    }
    world->agenda = arena_ref(larger);
}

void agenda_add(uint64_t time_ns, int rank, enum action action, ref subject)
{
    struct world *world = sim.world;
    if (world->agenda_count == world->agenda_capacity)
        grow(world);
    struct appointment *heap = arena_at(world->agenda);
    struct appointment added = {time_ns > world->now_ns ? time_ns : world->now_ns,
                                world->sequence++, rank, action, subject};
    uint32_t hole = world->agenda_count++;
    for (; hole > 0 && comes_before(&added, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = added;
    world->pending_work += action != ACTION_RESUME_POLLER;
}

bool agenda_take(struct appointment *next)
{
    struct world *world = sim.world;
    if (world->agenda_count == 0)
        return false;
    struct appointment *heap = arena_at(world->agenda);
    *next = heap[0];
    uint32_t count = --world->agenda_count, hole = 0;
    for (uint32_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &heap[count]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
    world->pending_work -= next->action != ACTION_RESUME_POLLER;
    world->now_ns = next->time_ns;
    return true;
}
