/* What messages, copies and computation cost in virtual time. */
#ifndef MODEL_NETWORK_H
#define MODEL_NETWORK_H

#include <stdint.h>

struct platform {
    uint64_t latency_ns;
    uint64_t call_overhead_ns;
    uint64_t link_bytes_per_us;
    uint64_t copy_bytes_per_us;
    uint64_t file_access_ns, file_bytes_per_us; /* of the one disk that all ranks share */
    uint64_t block_ns;                          /* one basic block of the program's own code */
};

extern const struct platform laptop_platform;

/* A rank's connection carries one message at a time in each direction. */
struct port {
    uint64_t sending_until_ns;
    uint64_t receiving_until_ns;
};

/* Books both ports for the data, and returns when its last byte has passed. */
uint64_t network_stream(const struct platform *platform, struct port *from, struct port *to,
                        uint64_t earliest_ns, uint64_t bytes);

uint64_t network_copy_ns(const struct platform *platform, uint64_t bytes);

#endif
