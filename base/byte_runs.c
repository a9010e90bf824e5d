#include "base/byte_runs.h"
#include "base/hash.h"

#include <string.h>
#include <sys/param.h>

struct byte_runs byte_runs_of(int64_t start, int64_t bytes, int64_t count, int64_t stride)
{
    if (stride < 0) {
        start += (count - 1) * stride;
        stride = -stride;
    }
    if (count > 1 && stride > bytes)
        return (struct byte_runs){start, bytes, count, stride};
    bytes += (count - 1) * stride;
    return (struct byte_runs){start, bytes, 1, bytes};
}

/* The first of the runs that ends after `address`. */
static int64_t first_run_past(const struct byte_runs *runs, int64_t address)
{
    int64_t beyond = address - runs->start - runs->bytes;
    return beyond < 0 ? 0 : beyond / runs->stride + 1;
}

bool byte_runs_meet(const struct byte_runs *first, const struct byte_runs *second, int64_t *shared)
{
    if (first->start >= byte_runs_end(second) || second->start >= byte_runs_end(first))
        return false;
    if (first->count > second->count)
        return byte_runs_meet(second, first, shared);
    for (int64_t i = first_run_past(first, second->start); i < first->count; i++) {
        int64_t start = first->start + i * first->stride, other = first_run_past(second, start);
        if (other >= second->count)
            return false;
        *shared = MAX(start, second->start + other * second->stride);
        if (*shared < start + first->bytes)
            return true;
        if (first->stride == second->stride && start >= second->start)
            return false; /* every later run falls in the same gap */
    }
    return false;
}

uint64_t byte_runs_checksum(const struct byte_runs *runs)
{
    uint64_t sum = 0, place = 0;
    for (int64_t i = 0; i < runs->count; i++) {
        const char *start = (const char *)(runs->start + i * runs->stride);
        for (int64_t done = 0; done < runs->bytes; done += (int64_t)sizeof sum) {
            uint64_t word = 0;
            if (runs->bytes - done >= (int64_t)sizeof word)
                memcpy(&word, start + done, sizeof word);
            else
                memcpy(&word, start + done, (size_t)(runs->bytes - done));
            sum += hash_pair(word, place++);
        }
    }
    return sum;
}
