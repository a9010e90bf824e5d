/* What the library asks of a rank that is a Python interpreter. python/ implements it. */
#pragma once

#include <stddef.h>

#include "job/journal.h"
#include "job/python_records.h"

struct stream;

struct interpreter {
    /* Both are called outside the turn. The first gives the call's place in the program. */
    void *(*call_begins)(unsigned function);
    void (*call_ends)(void);
    /* An error that the call returns. It is a finding if the exception that it becomes ends the
     * program. */
    void (*keep_error)(const struct finding_record *error);
    /* Of the program's own code, that the main thread has begun. */
    struct call_site (*last_line)(unsigned function);
    /* The line that the main thread was on when a signal came. */
    void (*find_line)(struct position_record *position);

    /* The rest run Python code within the turn, so they do nothing where there are other threads.
     */

    /* A hash of the variables that could end the loop which the program is in, or 0. */
    uint64_t (*loop_state)(bool has_read_clock_or_file);
    /* Writes an object_record and gives its number, or else -1. */
    int (*describe_object)(const void *pickle, size_t bytes);
    /* Holds a buffer against the NumPy array that it lies in. */
    void (*check_buffer)(const struct stream *stream, int64_t bytes);
};

/* What verify/ offers it: whether unfinished operations own memory, and a check against that. */
bool verify_has_claims(void);
void verify_access(int64_t start, int64_t bytes, int64_t count, int64_t stride, bool is_store,
                   struct call_site site);
