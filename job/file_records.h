/* What a controlled execution records of the files that the program writes. */
#pragma once

#include "model/message.h"

/* A rank has opened a file for writing. `file` is the hash of its path. */
struct file_record {
    int32_t rank;
    uint64_t file;
    char path[];
};

enum { MOST_FILE_ACCESSES = 4096 }; /* that a rank writes down */

enum { STANDARD_OUTPUT = 0, OFFSET_UNKNOWN = -1 };

/* So much had been written when the rank completed an operation, or opened the file. */
struct output_mark_record {
    int32_t rank;
    uint64_t file; /* or STANDARD_OUTPUT */
    int64_t offset;
};

enum file_access_kind { FILE_READ, FILE_WRITE, FILE_APPEND, FILE_TRUNCATE };

/* The rank's vector clock is followed by the first `kept_bytes` of what it wrote. */
struct file_access_record {
    int32_t rank, actor;
    enum file_access_kind kind;
    uint64_t file, time_ns;
    struct call_site caller; /* the MPI call, or else where the file was opened */
    int64_t start, end, kept_bytes;
    int64_t etype_bytes, item_bytes; /* of an MPI call that is given an offset, else 0 */
    uint32_t clock[];
};
