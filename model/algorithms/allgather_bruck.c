/* A rank lines blocks up starting with its own, and doubles the line each round with that of the
 * rank 2^k ahead. With 5 ranks, rank 3 holds 3, then 3 4, then 3 4 0 1, then 3 4 0 1 2.
 * Cost: ceil(log p) a + (p - 1) nb for blocks of n. */
#include "model/algorithms/algorithms.h"

static int64_t bytes_of_blocks(const struct collective_call *call, int first, int count)
{
    int64_t bytes = 0;
    for (int i = 0; i < count; i++)
        bytes += block_bytes(&call->receive, rank_after(call, first, i));
    return bytes;
}

static void unroll(struct schedule *schedule, const struct collective_call *call,
                   struct region line)
{
    /* Equal blocks lie end to end, so two copies do. */
    int run = call->receive.listed_bytes ? 1 : call->size;
    for (int done = 0; done < call->size;) {
        int first = rank_after(call, call->rank, done);
        int count = MIN(run, MIN(call->size - first, call->size - done));
        int64_t bytes = bytes_of_blocks(call, first, count);
        schedule_copy(schedule, region_part(line, 0, bytes),
                      region_part(receive_block(call, first), 0, bytes));
        line.offset += bytes;
        done += count;
    }
}

void allgather_bruck(struct schedule *schedule, const struct collective_call *call)
{
    struct region line = schedule_scratch(schedule, bytes_of_blocks(call, 0, call->size));
    struct region own = receive_block(call, call->rank);
    int64_t held = own.bytes;
    schedule_copy(schedule, call->in_place ? own : send_block(call, 0), region_part(line, 0, held));
    for (int distance = 1; distance < call->size; distance *= 2) {
        int count = MIN(distance, call->size - distance);
        int source = rank_after(call, call->rank, distance);
        int64_t arriving = bytes_of_blocks(call, source, count);
        schedule_exchange(schedule, rank_after(call, call->rank, -distance),
                          region_part(line, 0, bytes_of_blocks(call, call->rank, count)), source,
                          region_part(line, held, arriving));
        held += arriving;
    }
    unroll(schedule, call, line);
}
