/* The event queue: what will happen in virtual time, as a binary heap in the arena. */
#include "libmpi_sim/sim/sim.h"

static bool comes_before(const struct scheduled_event *first, const struct scheduled_event *second)
{
    if (first->time_ns != second->time_ns)
        return first->time_ns < second->time_ns;
    return first->rank != second->rank ? first->rank < second->rank
                                       : first->sequence < second->sequence;
}

static void grow(struct shared_state *shared)
{
    uint64_t old_bytes = shared->event_queue_capacity * sizeof(struct scheduled_event);
    shared->event_queue_capacity =
        shared->event_queue_capacity ? 2 * shared->event_queue_capacity : 128;
    void *larger = arena_take(shared->event_queue_capacity * sizeof(struct scheduled_event));
    if (old_bytes) {
        memcpy(larger, arena_at(shared->event_queue), old_bytes);
        arena_give(arena_at(shared->event_queue), old_bytes);
    }
    shared->event_queue = arena_ref(larger);
}

void event_queue_add(uint64_t time_ns, int rank, enum action action, ref subject)
{
    struct shared_state *shared = sim.shared;
    INVARIANT(sim_thread()->holds_turn);
    if (shared->event_queue_count == shared->event_queue_capacity)
        grow(shared);
    struct scheduled_event *heap = arena_at(shared->event_queue);
    struct scheduled_event added = {time_ns > shared->now_ns ? time_ns : shared->now_ns,
                                    shared->sequence++, rank, action, subject};
    uint32_t hole = shared->event_queue_count++;
    for (; hole > 0 && comes_before(&added, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = added;
    shared->pending_work += action != ACTION_RESUME_POLLER;
}

/* `count` events are left. */
static inline void remove_first(struct scheduled_event *heap, uint32_t count)
{
    uint32_t hole = 0;
    for (uint32_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &heap[count]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
}

void event_queue_remove(uint32_t wakeup)
{
    struct shared_state *shared = sim.shared;
    struct scheduled_event *heap = arena_at(shared->event_queue);
    uint32_t place = 0;
    while (place < shared->event_queue_count &&
           (heap[place].subject != wakeup ||
            (heap[place].action != ACTION_TIME_OUT && heap[place].action != ACTION_RESUME)))
        place++;
    if (place == shared->event_queue_count)
        return;
    shared->time_outs -= heap[place].action == ACTION_TIME_OUT;
    shared->pending_work--;
    for (; place > 0; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    remove_first(heap, --shared->event_queue_count);
}

bool event_queue_take(struct scheduled_event *next)
{
    struct shared_state *shared = sim.shared;
    INVARIANT(sim_thread()->holds_turn);
    if (shared->event_queue_count == 0)
        return false;
    struct scheduled_event *heap = arena_at(shared->event_queue);
    *next = heap[0];
    remove_first(heap, --shared->event_queue_count);
    INVARIANT(shared->event_queue_count == 0 || comes_before(next, &heap[0]));
    INVARIANT(next->time_ns >= shared->now_ns);
    shared->pending_work -= next->action != ACTION_RESUME_POLLER;
    shared->now_ns = next->time_ns;
    return true;
}
