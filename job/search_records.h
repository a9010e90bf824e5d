/* What a controlled execution adds to the journal. Clocks have clock_width() ticks. */
#pragma once

#include "base/byte_runs.h"
#include "job/buffer_records.h"
#include "job/file_records.h"
#include "job/fill.h"
#include "model/choice.h"
#include "model/message.h"

struct decision_record {
    uint32_t number;
    int32_t rank;
    enum choice choice;
    uint32_t option, usual, option_count;
    uint64_t key; /* names it in any execution, whatever its number there */
    struct call_site caller;
};

/* Another way in which a decision may be able to go. */
struct alternative_record {
    uint32_t decision, option;
};

/* The decision has been carried out, which took all that the clock has seen. */
struct resolution_record {
    uint32_t decision;
    struct call_site partner; /* the send that was matched, or the call that made the request */
    uint32_t clock[];
};

enum access_kind {
    ACCESS_LOAD,
    ACCESS_STORE,
    ACCESS_GET,
    ACCESS_PUT,
    ACCESS_ACCUMULATE,
    ACCESS_ATOMIC,
    ACCESS_ATOMIC_READ
};

/* An access to `target`'s part of a window. Loads and stores are the target's own, unless the
 * window is shared. */
struct access_record {
    int32_t rank, actor, target;
    uint32_t issue; /* counts the rank's one-sided calls */
    enum access_kind kind;
    char operation[12]; /* its name, if it has one */
    struct {
        int32_t bytes;
        bool is_floating;
        char name[27];
    } unit; /* the basic datatype of an accumulating call */
    int32_t displacement_unit;
    bool is_under_lock;
    uint32_t locks, messages;    /* that the rank has begun so far */
    struct call_site other_lock; /* an exclusive one elsewhere, which it may not hold yet */
    uint64_t window, time_ns;
    struct call_site caller;
    struct byte_runs runs;
    uint32_t clock[];
};

/* The rank's one-sided calls from number `since` to `until` are complete at the actor's `tick`. */
struct completion_record {
    int32_t rank, actor, target; /* the last may be ANY_RANK, for all */
    bool only_reads;
    bool lands_later;   /* what it wrote is there for the target once that ends its exposure */
    bool ends_exposure; /* of the rank's own window; it completes nothing else */
    bool is_sync;       /* completes nothing, but says that the rank may poll its window */
    uint64_t window;
    uint32_t since, until, tick;
    struct call_site caller;
};

/* The first time that a rank fills the memory with this key. */
struct fresh_record {
    int32_t rank;
    uint32_t key;
    enum storage storage;
    struct call_site made_at; /* the allocation, or the start of the variable's function */
    int64_t place;
    uint64_t bytes;
};

/* What happens to the memory that alone has the pattern. Offsets count from its start. */
struct unset_use_record {
    int32_t rank;
    enum unset_use use;
    struct call_site caller;
    int64_t start, end, bytes;
};

/* A digest of an argument in which no unset value is innocent. */
struct operand_record {
    int32_t rank;
    struct call_site caller;
    uint64_t value;
};
