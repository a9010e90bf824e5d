#include "base/key_set.h"

#include <sys/mman.h>

#include "base/hash.h"

enum { FIRST_CAPACITY = 512 }; /* a power of two, so that a mask can replace division */

/* An empty slot holds 0. */
static uint64_t stored_form(uint64_t key)
{
    return hash_pair(key, 0) | 1;
}

static uint64_t *slot_for(const struct key_set *set, uint64_t stored)
{
    size_t mask = set->capacity - 1, at = (size_t)(stored >> 1) & mask;
    while (set->slots[at] && set->slots[at] != stored)
        at = (at + 1) & mask;
    return &set->slots[at];
}

/* Not from the heap, which a signal handler may find locked and a faulty program damaged. */
static bool grow(struct key_set *set)
{
    struct key_set larger = {NULL, set->count, set->capacity ? 2 * set->capacity : FIRST_CAPACITY};
    larger.slots = mmap(NULL, larger.capacity * sizeof *larger.slots, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (larger.slots == MAP_FAILED)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *slot_for(&larger, set->slots[i]) = set->slots[i];
    key_set_clear(set);
    *set = larger;
    return true;
}

bool key_set_add(struct key_set *set, uint64_t key)
{
    if (2 * set->count >= set->capacity && !grow(set))
        return true;
    uint64_t stored = stored_form(key), *slot = slot_for(set, stored);
    if (*slot)
        return false;
    *slot = stored;
    set->count++;
    return true;
}

bool key_set_has(const struct key_set *set, uint64_t key)
{
    return set->capacity > 0 && *slot_for(set, stored_form(key));
}

void key_set_clear(struct key_set *set)
{
    if (set->slots)
        munmap(set->slots, set->capacity * sizeof *set->slots);
    *set = (struct key_set){0};
}
