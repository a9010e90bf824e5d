/* What the simulated ranks share. All of it lies in the arena, and only the holder of the turn
 * touches it. */
#pragma once

#include "libmpi_sim/device.h"
#include "model/network.h"

/* Each process maps the arena at its own address, so it is linked by offsets. 0 is nothing. */
typedef uint32_t ref;

enum { ARENA_UNIT = 64, SIZE_CLASSES = 128, FEW_EVENTS = 6 };

/* The first member of whatever is in a queue. */
struct queue_link {
    ref next, previous;
    uint64_t serial; /* grows from object to object; 0 outside a queue */
};

struct queue {
    ref first, last;
    uint32_t count;
};

/* A wanted envelope's source, its tag, both or neither are wildcards. */
enum { PATTERN_ANY_SOURCE = 1, PATTERN_ANY_TAG = 2, PATTERN_COUNT = 4 };

struct message {
    struct queue_link link;
    ref payload;
    ref send;    /* the sender's operation, while it still waits */
    ref receive; /* the receiver's, once matched */
    ref vector_clock;
    int32_t from, to;
    uint64_t id;
    uint64_t sent_ns;
    uint64_t buffered_ns; /* when all of its data is in the system buffer */
    enum send_mode mode;
    enum protocol protocol;
    uint16_t thread;
    bool is_buffered, holds_room, is_hidden, is_answered, has_waited;
    bool is_held_back; /* from a wildcard that is still undecided; a trace shows it as under way */
    struct arrival arrival;
};

/* A send or a receive, from its start until its rank collects the result. */
struct operation {
    struct queue_link link;
    ref message;    /* that a receive has matched */
    ref unbuffered; /* a controlled send's message, while buffering it could end the send */
    int32_t rank, peer;
    struct transfer *transfer; /* meaningful only in that rank */
    struct envelope envelope;
    uint64_t id, capacity, posted_ns;
    ref vector_clock, decision;
    uint16_t thread;
    bool is_hidden, is_awaited;
    struct call_site caller;
};

/* A thread that is parked until its rank's transfers are done. */
struct waiter {
    struct queue_link link;
    uint32_t wakeup;
    int32_t transfers_left;
    bool wants_arrivals;
    uint64_t since_ns;
};

enum wake_cause { WAKE_TRANSFER_DONE, WAKE_MESSAGE_QUEUED, WAKE_REGARDLESS };

/* A rank's queues, and whatever else about it the others must reach. */
struct mailbox {
    struct queue expected, unexpected; /* posted receives, and messages that no receive has taken */
    ref expected_index, unexpected_indexes[PATTERN_COUNT]; /* see lookup.c */
    ref first_without_room;                                /* none before this message is */

    struct queue finished; /* operations that the rank has yet to collect */
    struct queue waiters;
    struct queue deferred;  /* messages whose handshake waits for the rank to call MPI */
    uint64_t progressed_ns; /* when it last waited or polled */

    uint64_t reserved_bytes; /* of the system buffer, to messages there or on their way */
    uint32_t messages_without_room;
    uint32_t choices_made;
    bool is_stuck_polling;
    uint16_t live_threads, blocked_threads; /* both 0 unless its threads are scheduled */
    uint32_t undecided;                     /* controlled wildcards among the expected receives */
    struct port port;
};

/* The first two resume a thread. From ACTION_ARRIVE on, `subject` is a message. */
enum action {
    ACTION_RESUME, /* `subject` is the wakeup to pass */
    ACTION_RESUME_POLLER,
    ACTION_ALARM,    /* ends a wait that only passes time */
    ACTION_TIME_OUT, /* becomes an ACTION_RESUME, of a thread that waits for a sibling */
    ACTION_POST,     /* `subject` is the receive */
    ACTION_ARRIVE,
    ACTION_ANSWER,
    ACTION_CLEAR,
    ACTION_SENT,
    ACTION_DELIVER,
};

struct scheduled_event {
    uint64_t time_ns;
    ref subject;
    int32_t rank : 24;
    enum action action : 8;
};

/* See chooser.c. */
struct chooser {
    uint64_t draws;
    uint64_t picks_spent; /* a bit for each */
    uint64_t history;     /* a hash of the deviations so far, or 0 */
    uint32_t decisions, last_deviation;
};

/* The start of the arena. */
struct shared_state {
    uint64_t now_ns;
    uint64_t arena_used, arena_in_huge_pages;
    ref event_queue; /* 0 until `few_events` has been too small */
    uint32_t event_queue_count;
    uint32_t pending_work; /* events other than those of ranks that are only polling */
    uint32_t time_outs;    /* among the events */
    uint32_t few_count;
    struct scheduled_event few_events[FEW_EVENTS]; /* all of a short queue, the next one last */
    uint64_t queued;
    uint32_t next_wakeup;
    struct chooser chooser;
    struct queue delayed;  /* messages: see delayed_delivery.c */
    struct queue offered;  /* memory: see sharing.c */
    uint64_t vain_polling; /* since a message last did anything: see polling.c */
    int32_t stuck_pollers;
    uint64_t last_alarm_ns; /* when the longest sleep so far ends */
    uint64_t disk_busy_until_ns;
    bool unreceived_recorded;
    ref exploration;     /* 0 in an ordinary run */
    int32_t clock_width; /* of its vector clocks */
    int32_t ranks_followed;
    ref hosts;    /* the load on each of the platform's */
    ref handover; /* 0 without threads: see threads/same_core.c */
    ref free_blocks[SIZE_CLASSES];
    struct mailbox mailboxes[];
};
