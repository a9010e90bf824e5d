/* What the checks of threads share.
 *
 * Each thread has an entry in the vector clocks. What it does has the *epoch* of its next tick, and
 * comes before whatever has a clock that has reached that. Two things of different threads of which
 * neither comes before the other are *concurrent*, however far apart they were in this execution.
 */
#pragma once

#include "libmpi_sim/verify/verifier.h"

enum {
    THREAD_SLOTS = MOST_THREADS_FOLLOWED + 1,
    CLOCK_SETS = 1024,
    CLOCK_WAYS = 8,
    KEPT_RECEIVES = 8,
};

/* Something that a thread did. The epoch is 0 if there is nothing. */
struct deed {
    int thread;
    uint32_t epoch;
    struct call_site caller;
};

struct message_deed {
    struct deed deed;
    struct envelope envelope;
};

struct followed_thread {
    struct deed last_call;
    struct message_deed receives[KEPT_RECEIVES];
    /* Its latest probe that left the message, while the receive is yet to come, and a receive of
     * another thread that could take the message first. */
    struct message_deed probe;
    struct deed rival;
    /* Its latest receive of what it had probed for, and where that probe was. */
    struct message_deed probed_receive;
    struct call_site probed_at;
};

struct thread_checks {
    bool is_watching;            /* every load and store */
    bool is_full;                /* a flag that is no longer followed might order anything */
    struct call_site started_at; /* the program's first thread or team that is still going */
    struct deed initialization;  /* of MPI, if there were threads by then */
    struct followed_thread threads[THREAD_SLOTS];
    struct shadow *shadow;
    /* The clocks that have been released. A set's last is for the keys that find no room. */
    const void *keys[CLOCK_SETS][CLOCK_WAYS];
    bool has_overflowed[CLOCK_SETS];
    uint32_t clocks[];
};

static inline struct thread_checks *thread_checks(void)
{
    return verifier()->threads;
}

/* Whether the vector clocks have all that orders this rank's threads, and two may be running. */
static inline bool threads_are_compared(void)
{
    return verifier() && thread_checks() && thread_checks()->is_watching &&
           !thread_checks()->is_full && !process->host.slot->threads_run_freely;
}

/* Threads for which the clocks have no room count as the main one. */
static inline int own_slot(void)
{
    return explorer()->thread;
}

static inline uint32_t own_epoch(void)
{
    return *own_tick() + 1;
}

static inline bool is_concurrent(int thread, uint32_t epoch)
{
    return thread != own_slot() &&
           epoch > explorer()->clock[explorer_actor(explorer(), process->host.rank, thread)];
}

static inline struct deed deed_here(struct call_site caller)
{
    return (struct deed){own_slot(), own_epoch(), caller};
}

/* thread_clocks.c */
extern const struct thread_observer threads_observer;
void *threads_map(size_t bytes);
/* For what the library does in one thread on behalf of another. */
void threads_precede_later(const void *key);
void threads_follow_earlier(const void *key);
/* The caller now comes after all that the thread has done so far. */
void threads_come_after(int thread);

/* shadow.c: the latest accesses of each piece of memory. A call site that names a function makes it
 * an access of MPI's. */
struct shadow_conflict {
    struct deed deed;
    enum use use;
};
/* Finds a concurrent access that conflicts, where at least one of the two is MPI's. */
bool shadow_check(const struct byte_runs *runs, enum use use, struct call_site caller,
                  struct shadow_conflict *found);
void shadow_record(const struct byte_runs *runs, enum use use, struct deed deed);
/* Both of those, for a load or a store. */
bool shadow_touch(uintptr_t address, size_t bytes, enum use use, struct call_site caller,
                  struct shadow_conflict *found);
void shadow_forget(uintptr_t address, size_t bytes);
/* Nothing in it is concurrent with anything to come. */
void shadow_expire(void);

/* Addresses that no memory has, whose shadow stands for the uses of something else. */
enum stand_for { FOR_REQUEST_VARIABLE = 1, FOR_HANDLE, FOR_COLLECTIVES, FOR_EPOCH };
enum { SHADOW_BYTES = 4 };

static inline uintptr_t shadow_address(enum stand_for subject, uintptr_t offset)
{
    return (uintptr_t)subject << 58 | offset;
}

/* thread_buffers.c */
void thread_buffers_note_free(uintptr_t start, size_t bytes, struct call_site freer);
/* The memory is put to a new use. */
void thread_buffers_forget(uintptr_t start, size_t bytes);
void thread_buffers_note_touch(const void *address, size_t bytes, enum use use,
                               struct call_site toucher);
void thread_buffers_claim(const struct claim *claim);
void thread_buffers_claim_ends(const struct claim *claim);

/* thread_calls.c */
/* Its places say what this thread does, and what the other does. */
struct finding_record finding_of_threads(enum finding_kind kind, struct phrase message,
                                         struct call_site caller, struct deed other);
void thread_calls_check_level(void);
void thread_calls_begin(const struct call *call);
/* Before the request is marked as awaited by this thread. */
void thread_calls_check_awaited(const struct request *request);
void thread_calls_end(const struct call *call);
/* An access reads the epoch towards a member, or with ANY_RANK towards all, and a call that begins
 * or ends it writes it. */
void thread_calls_check_epoch(const struct window *window, int member, enum use use);

/* thread_probes.c */
void thread_probes_note_receive(struct envelope wanted);
