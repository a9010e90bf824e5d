/* The first values of a buffer or a window, as a rank saw them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MOST_SAMPLED_RANKS = 64, MOST_CELLS = 64, CELL_BYTES = 16, SAMPLE_TYPE_BYTES = 40 };
enum { MOST_SAMPLED_BLOCKS = 16, WINDOW_SAMPLE_BYTES = 256 };

/* Stored in traces: add at the end. The last two are a window around a transfer's landing. */
enum sample_role {
    SAMPLE_SENT,
    SAMPLE_BEFORE,
    SAMPLE_AFTER,
    SAMPLE_WINDOW,
    SAMPLE_TARGET_BEFORE,
    SAMPLE_TARGET_AFTER
};
enum { SOURCE_NONE = -1, SOURCE_COMBINED = -2 };

enum cell_class {
    CELL_BYTE,
    CELL_SIGNED,
    CELL_UNSIGNED,
    CELL_REAL,
    CELL_COMPLEX,
    CELL_LETTER,
    CELL_OBJECT /* its value is an int, the number of one of the rank's object_records */
};

struct cell_record {
    int64_t offset;              /* from the buffer's address */
    int32_t source, destination; /* the processes that its value came from, and that it is for */
    uint8_t class, bytes;
    bool is_unreadable;
    bool is_last; /* that was kept of a longer block */
    unsigned char value[CELL_BYTES];
};

/* What tells whether memory that was never set could differ from run to run. */
struct memory_traits {
    uint64_t address, stack_guard;
    bool starts_set; /* as static variables do */
};

struct sample_record {
    int32_t rank;
    enum sample_role role;
    uint64_t key; /* of the transfer or the collective call; 0 if its peer is MPI_PROC_NULL */
    int64_t bytes;
    int64_t extent; /* of a derived datatype, else 0 */
    char type[SAMPLE_TYPE_BYTES], operation[SAMPLE_TYPE_BYTES];
    struct memory_traits memory;
    int32_t cell_count;
    struct cell_record cells[MOST_CELLS];
};

/* Where one block of a sample lies. It follows its sample in the journal. */
struct block_record {
    int32_t rank, peer;
    uint32_t sample; /* how many of the rank's came before it */
    bool is_listed;  /* the call gave its count and displacement */
    bool is_part;    /* of an array that begins at the buffer's address, as a subarray is */
    int64_t displacement, count, extent; /* in bytes; of its datatype; of that type */
    /* Evenly spaced runs of one basic type, the first at `offset`; no runs if it is not so. */
    int64_t offset, runs, run_bytes, stride, element_bytes;
};

/* Some of a window's bytes, whose type only the transfers tell. */
struct window_record {
    int32_t rank;
    enum sample_role role;
    uint64_t key;          /* of the transfer, or in an EVENT_WINDOW_SEEN */
    int64_t bytes, offset; /* of the window, and of `data` in it */
    int32_t kept, origin;  /* the process whose transfer has touched the bytes marked */
    bool is_shared;
    struct memory_traits memory;
    unsigned char data[WINDOW_SAMPLE_BYTES];
    bool is_touched[WINDOW_SAMPLE_BYTES];
};
