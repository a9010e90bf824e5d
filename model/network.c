#include "model/network.h"

#include <sys/param.h>

/* Round figures of the right order for shared memory on a laptop: assumed, not measured. */
const struct platform laptop_platform = {
    .latency_ns = 500,
    .call_overhead_ns = 100,
    .link_bytes_per_us = 5000,
    .copy_bytes_per_us = 10000,
    .file_access_ns = 100000,
    .file_bytes_per_us = 1000,
    .block_ns = 1,
};

uint64_t network_stream(const struct platform *platform, struct port *from, struct port *to,
                        uint64_t earliest_ns, uint64_t bytes)
{
    uint64_t start_ns = MAX(earliest_ns, MAX(from->sending_until_ns, to->receiving_until_ns));
    uint64_t end_ns = start_ns + bytes * 1000 / platform->link_bytes_per_us;
    from->sending_until_ns = to->receiving_until_ns = end_ns;
    return end_ns;
}

uint64_t network_copy_ns(const struct platform *platform, uint64_t bytes)
{
    return bytes * 1000 / platform->copy_bytes_per_us;
}
