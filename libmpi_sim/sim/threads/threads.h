/* The scheduler of a rank's threads, and what its files offer one another and sim/libc/.
 *
 * The threads are real, but only the one that has the turn runs. Each has a virtual clock of its
 * own, and is resumed by the event queue as a rank is. Before a thread does anything that a sibling
 * can see, it lets those run that are behind it. Nothing here calls malloc, since an allocator may
 * take locks.
 *
 * Threads that wait in a way that we cannot see, as those of another OpenMP runtime do, *run
 * freely*: their waits are still ours, but they run their own code side by side. */
#pragma once

#include <pthread.h>

#include "libmpi_sim/sim/sim.h"
#include "libmpi_sim/thread_services.h"

#define FOREVER UINT64_MAX

enum {
    /* Assumed costs. */
    OPERATION_NS = 20,
    WAKING_NS = 500,
    CREATION_NS = 5000,

    SYNC_BUCKETS = 1 << 14,
    MOST_HELD_LOCKS = 8,
};

enum thread_phase {
    THREAD_READY, /* it runs, is on the event queue, or waits in MPI */
    THREAD_BLOCKED,
    THREAD_NAPPING, /* in a wait whose time limit is real */
    THREAD_ENDED,
};

/* What is known of a lock, or of anything else by which threads are ordered. */
struct sync_object {
    struct sync_object *next;
    const void *address;
    uint32_t serial, shown_number; /* the second is 0 until a trace names it */
    int32_t holder, last_holder, depth;
    uint32_t arrivals, round; /* at a barrier */
    uint64_t released_ns, taken_ns;
    const void *taken_at;
    bool is_nested; /* it has been taken by a thread that held another */
    ref step;       /* by which its holder took it, for the explorer */
};

/* The part of the rank's state that is in fact that of the thread which runs. */
struct activity {
    struct simulator simulator;
    struct call_site last_call;
    bool in_call;
    uint64_t slept_ns;
};

struct thread {
    struct thread *next; /* in the order of their numbers */
    uint16_t number;
    enum thread_phase phase;
    pthread_t id;
    pid_t kernel_id;
    const struct thread_state *state;
    const struct sim_thread *own;
    struct activity activity; /* while another is switched in */
    uint32_t wakeup;
    void *(*routine)(void *), *argument;
    bool is_detached, is_pooled, is_cancelled, is_in_callback, is_giving_precedence;
    int endings_seen, kept_errno;
    uint32_t operations, pauses;
    const void *caller;   /* of its present operation */
    bool was_passed_over; /* it was woken for a lock, which another took */

    struct thread_wait_state {
        const void *object;
        enum thread_wait_kind kind;
        uint64_t serial, deadline_ns;
        int32_t other; /* that it waits for, or that woke it */
        bool is_woken, is_traced;
    } wait;

    int held_count;
    struct sync_object *held[MOST_HELD_LOCKS];

    _Atomic bool has_position;
    struct position_record position;
};

struct threads {
    struct thread *first, *current;
    pthread_key_t ending_key;
    int live, blocked;
    int concurrent; /* threads that have not been joined, and teams that have not ended */
    uint64_t waits, catch_ups, precedences, digest;
    uint32_t objects, objects_shown;
    struct sync_object *buckets[SYNC_BUCKETS];
};

static inline struct threads *threads(void)
{
    return this_rank()->threads;
}

static inline struct thread *own_thread(void)
{
    return sim_thread()->scheduled;
}

static inline bool threads_run_freely(void)
{
    return sim.slot->threads_run_freely;
}

/* Of a check, if it can trust the order that the threads' operations give; else NULL. */
static inline const struct thread_observer *thread_observer(void)
{
    return threads_run_freely() ? NULL : sim.host->threads;
}

#define FOR_EACH_THREAD(thread) \
    for (struct thread *thread = threads()->first; thread; thread = thread->next)

/* life.c */
/* Returns false if the rank has threads that we did not see start. */
bool threads_open(void);
/* For a thread that has the turn but no record. */
void thread_adopt(void);
void threads_set_free(void);
/* A pooled thread serves OpenMP's teams, and is never joined. */
int thread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                  void *argument, bool is_pooled);
/* NULL if it is none of ours. */
struct thread *thread_find(pthread_t id);
/* Returns whether it has ended in time. The caller then has only the real join left to do. */
bool thread_join(struct thread *thread, uint64_t timeout_ns);
void threads_count_concurrent(int change, bool is_programs);

/* same_core.c */
void threads_prepare_handover(void);
void threads_unpin(void);

/* switching.c */
enum thread_entry threads_enter_slowly(const void *caller);
/* Unless it refuses, the caller has the turn, and must leave. errno is kept. */
static inline enum thread_entry threads_enter(const void *caller)
{
    return is_simulated() && has_scheduled_threads() ? threads_enter_slowly(caller) : ENTRY_REFUSED;
}
void threads_leave(enum thread_entry entry);
/* Lets the threads run that are behind the caller in virtual time. */
void threads_catch_up(void);
/* As threads_catch_up, for an operation that a program may repeat until a sibling has acted. */
void threads_approach(void);
/* As the service. */
void threads_approach_work(bool had_last);
void threads_yield(void);
/* How far a thread may get ahead of its siblings. */
uint64_t threads_slack_ns(void);
/* Tells the other ranks and the launcher how many threads wait. */
void threads_publish(void);

/* waiting.c */
/* Returns whether the thread was woken within the time. `other` is a thread or NO_THREAD. */
bool threads_wait(const void *object, enum thread_wait_kind kind, int other, uint64_t timeout_ns);
/* What the thread has waited for has happened, or the thread has given up. */
void threads_end_wait(void);
/* The caller has run ahead of the sibling whose operation it depends on. */
void threads_wait_until(uint64_t time_ns, const void *object, enum thread_wait_kind kind,
                        int other);
/* Wakes so many, the longest waiting first. Returns how many there were. */
int threads_wake(const void *object, int most);
void thread_wake(struct thread *thread);
void thread_trace(enum thread_change change, struct event event);
void threads_trace_new_holder(const struct sync_object *lock);

/* ordering.c */
struct sync_object *sync_object_at(const void *address);
/* Likewise, but NULL if there is none yet. */
const struct sync_object *sync_object_find(const void *address);
/* As the services. */
void threads_release(const void *key);
void threads_acquire(const void *key, enum thread_wait_kind kind);
void threads_forget(const void *key);

/* locks.c */
struct lock_attempt {
    void *object;
    enum thread_wait_kind kind;
    int (*take)(void *object); /* returns EBUSY, 0 or another error number, and never waits */
    uint64_t timeout_ns;
    bool only_tries;
};
/* Returns what `take` did, or else ETIMEDOUT. */
int threads_lock(struct lock_attempt attempt);
/* After the real lock has been released. */
void threads_unlock(const void *object, bool may_yield);
/* As threads_wake, for something that the caller could take again before they run. */
void threads_hand_on(const void *object, int most, bool may_yield);
