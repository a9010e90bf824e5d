/* What the parts of verify/ share. The rest of the library sees only libmpi_sim/verify.h. */
#pragma once

#include "job/search_records.h"
#include "libmpi_sim/instrumentation/watch_hooks.h"
#include "libmpi_sim/p2p/p2p.h"

#include "libmpi_sim/include/mpi_watch.h"

#include <unwind.h>

enum {
    MOST_CLAIMS = 4096,
    OPEN_RUNS = 64,
    WALKS = 61,
    MOST_UNSET_REGIONS = 64,
    MOST_OPEN_FILES = 64
};

/* Memory that an unfinished operation owns. */
struct claim {
    struct byte_runs runs;
    enum use use;
    struct call_site caller;
    const void *owners[2];

    uint64_t checksum;
    int sums_left;
    bool outlives_call;
};

struct heap_block {
    uintptr_t start, reach; /* past the padding that no other block can have */
    size_t bytes;
    struct call_site allocated_at, freed_at;
    struct heap_block *next_freed;
};

struct fresh_state {
    struct fill fill;
    uint64_t program; /* as in the table of variables */
    bool is_busy;     /* so that what it allocates itself is not filled */
    struct key_set seen;
    int fills_recorded, operands_recorded, region_count;
    /* The memory that alone has the pattern. */
    struct unset_region {
        struct byte_runs runs;
        enum storage storage;
    } regions[MOST_UNSET_REGIONS];
};

struct file_state {
    bool is_busy; /* so that what it opens itself is not followed */
    int accesses_recorded, marks_recorded, open_count;
    int64_t kept_bytes, output_marked;
    struct open_file {
        int descriptor;
        FILE *stream; /* or NULL */
        uint64_t file;
        struct call_site opened_at;
        int64_t position, marked;
        bool appends;
        bool shows_progress; /* its position tells how much the program has written */
    } open[MOST_OPEN_FILES];
};

/* A rank's state in a check. It starts out zeroed, which also suits its lock. */
struct absent_result {
    struct byte_runs start; /* of the buffer; empty while none is watched */
    struct call_site collective;
    bool is_recorded;
};

struct verifier {
    struct absent_result absent_result;
    struct watch_filter *filter;   /* the program's, if it is instrumented */
    struct thread_checks *threads; /* NULL until the rank has several: see threads.h */
    bool has_other_callers;        /* than the main thread */
    struct key_set polling_sites, buffers_seen;

    int shares; /* of the next buffer */
    /* One line's buffers, as long as they lie a fixed step apart. */
    struct walk {
        uint64_t key;
        uintptr_t last, step;
        int length;
    } walks[WALKS];
    int addresses_sent, windows_described;

    bool sees_frees;
    pthread_mutex_t heap_lock;
    void *heap_blocks;
    uintptr_t heap_low, heap_high; /* all blocks lie between */
    struct heap_block *oldest_freed, *newest_freed;
    size_t kept_bytes, most_kept_bytes;

    struct fresh_state fresh;
    struct file_state files;

    int64_t windows_low, windows_high; /* all their memory lies between */
    int accesses_recorded;
    uint32_t locks_begun, messages_begun, issues;
    const struct member_state *unproven_lock; /* the latest that is exclusive, or NULL */
    bool has_open_runs;
    /* Loads or stores of one line in a window, which the next may extend. */
    struct open_run {
        const struct window *window;
        int owner;
        struct call_site caller;
        bool is_store;
        struct byte_runs runs;
    } open_runs[OPEN_RUNS];

    int claim_count;
    struct claim claims[MOST_CLAIMS];
};

static inline struct verifier *verifier(void)
{
    return UNLIKELY(process->verifier) ? process->verifier : NULL;
}

static inline const struct explorer *explorer(void)
{
    return process->device->explorer;
}

static inline uint32_t *own_tick(void)
{
    return &explorer()->clock[explorer()->actor];
}

/* Whether no other thread can be in the verifier while this one runs its own code. */
static inline bool thread_runs_alone(void)
{
    return this_thread()->sim.scheduled && !process->host.slot->threads_run_freely
               ? true
               : pthread_equal(pthread_self(), process->main_thread) &&
                     !verifier()->has_other_callers;
}

/* requests.c */
struct verified_request {
    struct transfer *optional_wait; /* all that it waits for, if MPI may end that early */
    struct transfer barrier;        /* by which a collective call waits for all ranks to make it */
    uint32_t option;                /* names it among the rank's, in any execution */
    uint32_t offered_since, offered_as;
    struct call_site awaited_at;
    bool is_known_complete; /* so that no test may miss it */
    uint32_t clock[];       /* what its completion will prove */
};

bool request_may_end_early(const struct request *request);

/* touches.c: the program's own loads and stores. */
/* Adds 1 or -1 to the runs' cover. Stores are always watched there. */
void touches_cover(const struct byte_runs *runs, bool also_loads, int change);
bool touches_are_seen(void);
void touches_note_free(uintptr_t start, size_t bytes, struct call_site freer);

/* claims.c: the memory that unfinished operations own. */
/* Either owner can end the claims; the second may be NULL. */
void claims_hand_over(const void *owner, const void *other_owner);
void claims_end(const void *owner);
/* Likewise, where no thread has learnt of the operation's end. */
void claims_lapse(const void *owner);
void claims_call_begins(void);
void claims_call_ends(void);
void claims_check_touch(const struct byte_runs *runs, enum use use, struct call_site toucher);
/* The memory stops being the program's. */
void claims_check_loss(const struct byte_runs *runs, struct call_site loser, bool is_freed);

/* heap.c */
bool heap_find(uintptr_t address, struct heap_block *found);

/* Quickly rules out most words that are no addresses. */
static inline bool heap_may_hold(uintptr_t address)
{
    return address >= verifier()->heap_low && address < verifier()->heap_high;
}

static inline struct allocation allocation_of(const struct heap_block *block)
{
    return (struct allocation){block->start, block->bytes, block->allocated_at};
}

/* holders.c */
struct segment {
    uintptr_t start, end;
    bool is_writable;
};

/* The part of the executable that holds the address, or zeros. */
struct segment program_segment_at(uintptr_t address);
/* All but its frame address, which the unwinder gives when it has reached the caller. */
struct frame_record frame_of(struct _Unwind_Context *context);
/* Returns how many there are. */
int holders_find(const struct buffer_record *buffer, struct holder holders[MOST_HOLDERS]);

/* sent_addresses.c */
void sent_addresses_note(const struct byte_runs *runs);

/* wrong_frees.c */
void free_check_maker(struct call_site maker, struct call_site freer);

/* attached.c */
void attached_check_store(const struct byte_runs *runs, struct call_site storer);
void attached_check_loss(const struct byte_runs *runs, struct call_site loser, bool is_freed);

/* files.c */
extern const struct file_observer files_observer;
void files_call_begins(const struct call *call);
/* The program has learnt that an operation is complete. */
void files_mark_progress(void);

/* program_frames.c */
/* The program's own code that led to this return address, through libraries; or 0. */
uintptr_t program_frame_from(uintptr_t code);

/* fresh_memory.c */
void fresh_open(void);
/* Whether this execution fills it, and this thread may. */
bool fresh_is_filled(void);
bool fresh_is_first(uint64_t key);

/* unset_uses.c */
void unset_watch(uintptr_t start, size_t bytes, enum storage storage);
void unset_forget_frames_below(uintptr_t address);
void unset_note_access(const struct byte_runs *runs, enum use use, struct call_site caller);

/* window_order.c, window_memory.c */
void window_record_access(const struct window *window, int rank, struct access_record record);
void window_note_own_access(const struct byte_runs *runs, bool is_store, struct call_site caller);
/* Must come before the rank's clock changes. */
void window_flush_own_accesses(void);
void window_note_loss(const struct byte_runs *runs, struct call_site loser, bool is_freed);

/* absent_result.c */
void absent_result_watch(const void *buffer);
void absent_result_note_access(const struct byte_runs *runs, enum use use, struct call_site caller);
