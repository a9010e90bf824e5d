/* Memory in the arena that the members of a communicator use together. */
#include "libmpi_sim/sim/sim.h"

/* It can be found by its key until all of its users have come. */
struct shared_block {
    struct queue_link link;
    uint64_t key, bytes;
    int32_t yet_to_come, yet_to_leave;
    alignas(16) char memory[];
};

void *sharing_take(uint64_t key, uint64_t bytes, int users)
{
    struct queue *offered = &sim.shared->offered;
    struct shared_block *block = queue_after(offered, NULL);
    while (block && block->key != key)
        block = queue_after(offered, block);
    if (!block) {
        block = arena_take_zeroed(sizeof *block + bytes);
        *block = (struct shared_block){{0}, key, bytes, users, users};
        queue_append(offered, block);
    }
    if (--block->yet_to_come == 0)
        queue_remove(offered, block);
    return block->memory;
}

void sharing_give(void *memory)
{
    struct shared_block *block =
        (struct shared_block *)((char *)memory - offsetof(struct shared_block, memory));
    if (--block->yet_to_leave == 0)
        arena_give(block, sizeof *block + block->bytes);
}
