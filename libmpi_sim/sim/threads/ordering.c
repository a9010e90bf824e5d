/* What one thread does before another: in virtual time, and for a check's vector clocks. */
#include "libmpi_sim/sim/threads/threads.h"

static struct sync_object **link_to(const void *address)
{
    struct sync_object **link =
        &threads()->buckets[hash_pair((uintptr_t)address, 0) % SYNC_BUCKETS];
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    return link;
}

struct sync_object *sync_object_at(const void *address)
{
    struct sync_object **link = link_to(address);
    if (!*link) {
        *link = arena_take(sizeof **link);
        **link = (struct sync_object){.address = address,
                                      .serial = ++threads()->objects,
                                      .holder = NO_THREAD,
                                      .last_holder = NO_THREAD};
    }
    return *link;
}

const struct sync_object *sync_object_find(const void *address)
{
    return *link_to(address);
}

void threads_release(const void *key)
{
    struct sync_object *object = sync_object_at(key);
    if (sim.clock_ns >= object->released_ns) {
        object->released_ns = sim.clock_ns;
        object->last_holder = own_thread()->number;
    }
    if (thread_observer())
        thread_observer()->release(key);
}

void threads_acquire(const void *key, enum thread_wait_kind kind)
{
    const struct sync_object *object = *link_to(key);
    if (!object)
        return;
    threads_wait_until(object->released_ns, key, kind, object->last_holder);
    if (object->last_holder != own_thread()->number)
        own_thread()->wait.other = object->last_holder;
    if (thread_observer())
        thread_observer()->acquire(key);
}

void threads_forget(const void *key)
{
    struct sync_object **link = link_to(key), *object = *link;
    if (!object || object->holder != NO_THREAD)
        return;
    *link = object->next;
    arena_give(object, sizeof *object);
    if (thread_observer())
        thread_observer()->forget(key);
}
