/* What the launcher and the one process that holds all light ranks know of each other. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/phrase.h"

#define LIGHT_RANKS_FILE "light-ranks.so"

enum {
    MOST_LIGHT_RANKS = 250000,
    /* A module with more variables has them remapped at each switch, instead of copied. */
    MOST_COPIED_BYTES = 256 << 10,
    MOST_PACKET_BYTES = 1 << 15,
};

/* What has been written to one standard stream. */
struct stream_tally {
    uint64_t bytes, hash;
};

static inline void stream_tally_add(struct stream_tally *tally, const char *data, uint64_t bytes)
{
    enum { MULTIPLIER = 1000003 };
    tally->bytes += bytes;
    for (uint64_t i = 0; i < bytes; i++)
        tally->hash = tally->hash * MULTIPLIER + (unsigned char)data[i];
}

struct light_run {
    int32_t output_socket; /* for packets, if the launcher forwards the output */
    bool is_input_seekable, has_finished;
    /* With processes. Not after it has changed a file or taken input that cannot be put back. */
    bool is_repeatable;
    struct phrase reason_to_repeat;
    struct stream_tally written[2]; /* standard output, and standard error */
};

/* Its bytes follow it. With none, it says that the rank has ended. */
struct output_packet {
    int32_t rank, stream;
    uint32_t piece;
};
