/* What the simulator's files offer one another.
 *
 * It is a discrete-event simulator in which only the rank that holds the turn runs. That rank may
 * run ahead of virtual time, because all that it does is put events on the event queue. When it
 * must wait, it handles the queue itself, in order, until an event says whose turn it is. */
#pragma once

#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "base/hash.h"
#include "base/invariant.h"
#include "base/units.h"
#include "libmpi_sim/sim/chooser.h"
#include "libmpi_sim/sim/explorer_calls.h"
#include "libmpi_sim/sim/rank_state.h"
#include "libmpi_sim/sim/thread_calls.h"

/* arena.c */
static inline void *arena_at(ref object)
{
    return (char *)sim.shared + (size_t)object * ARENA_UNIT;
}
static inline void *arena_at_or_null(ref object)
{
    return object ? arena_at(object) : NULL;
}
static inline ref arena_ref(const void *object)
{
    return (ref)(((const char *)object - (const char *)sim.shared) / ARENA_UNIT);
}
void arena_use_huge_pages(uint64_t start, uint64_t bytes);
void *arena_take(uint64_t bytes);
void *arena_take_zeroed(uint64_t bytes);
void arena_give(void *object, uint64_t bytes);
void queue_append(struct queue *queue, void *object);
void queue_remove(struct queue *queue, void *object);
/* Returns NULL if the queue is empty. */
void *queue_take_first(struct queue *queue);

/* With NULL, gives the first. */
static inline void *queue_after(const struct queue *queue, const void *previous)
{
    return arena_at_or_null(previous ? *(const ref *)previous : queue->first);
}

/* The body may take `item` out of the queue. */
#define FOR_EACH_QUEUED(type, item, queue)                     \
    for (type *item = queue_after(queue, NULL), *after_##item; \
         item && (after_##item = queue_after(queue, item), true); item = after_##item)

static inline size_t vector_clock_bytes(void)
{
    return (size_t)sim.shared->clock_width * sizeof(uint32_t);
}

/* Gives 0 for NULL. */
ref vector_clock_copy(const uint32_t *clock);

static inline struct mailbox *mailbox_of(int rank)
{
    return &sim.shared->mailboxes[rank];
}

static inline int node_of(int rank)
{
    return sim.job->ranks[rank].node;
}

static inline const struct medium *medium_towards(int rank)
{
    return rank < 0 ? &sim.platform->memory
                    : network_medium(sim.platform, node_of(sim.rank), node_of(rank));
}

static inline uint64_t latency_ns(int from, int to)
{
    return network_latency_ns(sim.platform, node_of(from), node_of(to));
}

static inline uint64_t copy_ns(uint64_t bytes)
{
    return time_for_ns(bytes, sim.platform->copy_bandwidth);
}

/* event_queue.c: ordered by time, then rank, then the order of entry. */
void event_queue_add(uint64_t time_ns, int rank, enum action action, ref subject);
bool event_queue_take(struct scheduled_event *next);
/* Withdraws the time-out with this wakeup, or the resumption that it has become. */
void event_queue_remove(uint32_t wakeup);

/* prefetching.c: takes the events that come next, of which there must be more than this. */
enum { PREFETCH_DISTANCE = 3 };
void prefetch_for_events(const struct scheduled_event coming[], uint32_t count);
/* For a process that has just got the turn from another core. */
void prefetch_for_turn(void);

/* scheduler.c: whose turn it is. A wakeup is a number that names one parked thread. */
void scheduler_open(void);
/* Handles the event queue until the turn goes to a thread. Returns whether that is the caller. */
bool scheduler_run(uint32_t own_wakeup);
uint32_t scheduler_new_wakeup(void);
/* Lets everything that is due before this rank's clock happen. */
void scheduler_yield(enum action resume);
/* As the device's `wait`. */
void scheduler_wait(int transfers);
void scheduler_wake(int rank, enum wake_cause cause);
/* Whether some thread waits neither in MPI nor for a sibling, and so may yet bring news. */
bool scheduler_has_free_thread(void);
void scheduler_exit(void);

/* turn.c: how the turn passes between processes. */
void turn_prepare(void);
void turn_await_first(void);
void turn_enter(void);
void turn_leave(void);
/* Runs the scheduler, and parks the thread until it is resumed with this wakeup. */
void turn_give_way(uint32_t own_wakeup);
/* For a new thread, and for one that ends. */
void turn_await(uint32_t own_wakeup);
void turn_abandon(void);
void turn_pass(int rank, uint32_t wakeup);
/* For an empty event queue. Returns false if the turn was wanted at once, and is kept. */
bool turn_vacate(void);
void turn_admit_requesters(void);
/* Whether another thread, a child process or a timer could change this rank's memory. */
bool turn_has_outside_activity(void);
/* Whether one of the last two could. */
bool turn_expects_signal(void);
void turn_note_what_may_vary(void);

/* matching.c: which receive takes which message. */
void matching_post(struct operation *receive);
void matching_arrive(struct message *message);
void matching_pair(struct message *message, struct operation *receive, enum match_cause cause);
struct message *matching_find_unexpected(int rank, struct envelope wanted);
void matching_remove_unexpected(struct message *message);
/* Whether an expected receive ahead of `receive`, which may be NULL, could take the message. */
bool matching_has_earlier_receive(const struct message *message, const struct operation *receive);
void matching_record_unreceived(void);
/* Whether more than so many messages wait, of which the latest is a collective call's. */
bool matching_has_collective_backlog(int rank, uint32_t count);

/* Such a receive takes no message until the explorer has decided whose. */
static inline bool is_controlled_wildcard(const struct operation *receive)
{
    return receive->envelope.source == ANY_RANK && receive->vector_clock && !receive->is_hidden &&
           !receive->message;
}

/* protocol.c: eager and rendezvous, at the event queue's time. */
void protocol_on_match(struct message *message);
void protocol_on_unexpected(struct message *message);
void protocol_perform(const struct scheduled_event *due);
/* This rank waits, polls or ends, and so answers the handshakes that were deferred. */
void protocol_progress(void);
/* Moves a waiting message's data into the system buffer, which ends its send. */
void protocol_buffer(struct message *message);
void protocol_finish(struct operation *operation);
void protocol_trace(enum event_kind kind, int rank, uint64_t time_ns, const struct message *message,
                    const struct operation *receive, int detail);

static inline void trace_now(enum event_kind kind, int rank, const struct message *message,
                             const struct operation *receive, int detail)
{
    protocol_trace(kind, rank, sim.shared->now_ns, message, receive, detail);
}

/* system_buffer.c: the room at each receiver for the data of unexpected messages. */
static inline bool system_buffer_has_room(int rank, uint64_t bytes)
{
    return bytes <= sim.settings->system_buffer - mailbox_of(rank)->reserved_bytes;
}
bool system_buffer_reserve(int rank, uint64_t bytes);
void system_buffer_release(struct message *message);
/* A message that found no room has joined the unexpected queue. */
void system_buffer_await_room(struct message *message);
/* Any message is about to leave that queue. */
void system_buffer_forget(const struct message *message);

/* lookup.c: the first that matches, however long the queue. */
void lookup_add_expected(struct mailbox *mailbox, struct operation *receive);
void lookup_add_unexpected(struct mailbox *mailbox, struct message *message);
struct operation *lookup_expected(struct mailbox *mailbox, struct envelope sent);
struct message *lookup_unexpected(struct mailbox *mailbox, struct envelope wanted);

/* delayed_delivery.c: slows the messages that a student's picks name. */
bool delay_holds_back(struct message *message);
/* Lets in the messages that waited for this one or, with 0 for when nothing else can happen, all.
 * Returns whether any delay has ended. */
bool delay_end(uint64_t delivered);

/* transfers.c: the device's operations, at the rank's own time. */
void sim_send(struct transfer *transfer);
void sim_receive(struct transfer *transfer, uintptr_t taken);
bool sim_probe(struct envelope wanted, bool take, struct arrival *arrival);
void sim_cancel(struct transfer *transfer);
bool sim_collect_finished(void);
/* Waits unless something has finished, and then moves on what runs in the background. */
void sim_wait_and_serve(int transfers);
struct backlog sim_backlog(void);

/* sharing.c: the device's `share` and `unshare`. */
void *sharing_take(uint64_t key, uint64_t bytes, int users);
void sharing_give(void *memory);

/* libc/time.c: the system's own clock, in a simulated rank too. */
uint64_t libc_real_ns(clockid_t clock);

/* libc/stack.c */
bool stack_is_to_be_wiped(void);

/* polling.c */
void sim_poll(void);
void polling_note_activity(void);
void polling_note_sleep(uint64_t ns);
/* Gives way in a sleep or a long computation. */
void polling_pause(enum action resume);
/* How this rank should be put on the event queue when it gives way without waiting for anything. */
enum action polling_resume_action(void);

/* For a rank that has stopped polling, and may have set a flag in shared memory. */
void polling_wake_stuck_ranks(void);

/* loops.c: looks at some thousand polls in a row. */
enum loop_outlook { LOOP_UNDECIDED, LOOP_ENDLESS, LOOP_MAY_END };
enum loop_outlook loop_watch_poll(bool is_first);

/* computing.c */
/* Once for all the ranks that are copies of this process, and then in each. */
void computing_prepare(void);
void computing_open(void);
/* What the thread has computed since it was last asked, or resumed. */
uint64_t computing_take_ns(void);
/* The program goes on; the time that the library took is not its own. */
void computing_resume(void);
void computing_note_call(void);
/* The calling thread has siblings, and will give way to them often. */
void computing_shorten_turns(void);
void computing_note_timer(void);
/* For a profile. A sleep has no address. */
void computing_note_sample(uint64_t time_ns, uint64_t ns, uintptr_t return_address);

/* clock.c */
static inline struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND)};
}
void clock_open(void);
/* Takes the turn, and charges the computation since the rank left. Returns when that began. */
uint64_t clock_enter(void);
/* The device's `enter` and `leave`. */
void sim_enter(void);
void sim_leave(void);
uint64_t clock_read_ns(void);
uint64_t clock_busy_ns(void);
/* What the program is told, when the replay asks that every timing come out differently. */
uint64_t clock_skewed_ns(uint64_t ns);
void clock_sleep(uint64_t ns);
/* The thread has really waited so long, and nothing came. */
void clock_note_wait(uint64_t ns);
/* Takes a hash of the path. */
void clock_note_file_lookup(uint64_t name);
