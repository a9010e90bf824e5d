/* One step of a run. The layout and the numbers are the trace format: see docs/trace-format.md. */
#pragma once

#include "model/message.h"

enum event_kind {
    EVENT_ENTER,   /* an MPI call begins; `detail` is an enum topic */
    EVENT_LEAVE,   /* and returns, after `bytes` unshown polls, with `receive` requests pending */
    EVENT_SEND,    /* a message, or its request to send, leaves `rank` for `peer` */
    EVENT_POST,    /* a receive is posted; `detail` is 1 if it joins the expected queue */
    EVENT_QUEUED,  /* a message arrives from `peer` and joins the unexpected queue */
    EVENT_MATCH,   /* a message meets a receive; `detail` is an enum match_cause */
    EVENT_CLEAR,   /* the clear-to-send from `peer` arrives and the data starts to leave */
    EVENT_SENT,    /* the last byte of a rendezvous has left */
    EVENT_DELIVER, /* the data is in the receive buffer; `detail` is 1 after an extra copy */
    EVENT_ROOM,    /* the system buffer takes a message that was waiting for room */
    EVENT_CANCEL,  /* a receive, or else a message, is withdrawn */
    EVENT_ATTACH, /* the attached buffers now have `bytes`; `detail` is an enum attachment_change */
    EVENT_CHOICE, /* `detail` is an enum choice; alternative `tag` of `bytes` was taken */
    EVENT_EXIT,   /* the process ends with status `tag` */
    EVENT_EPOCH, /* `detail` is an enum epoch_change, towards `peer` or, with -1, the whole group */
    EVENT_ISSUE, /* a one-sided call names byte `receive` at `peer`; `detail` is 1 if it fetches */
    EVENT_LAND,  /* it takes effect; `detail` is an enum landing */
    EVENT_FILE,  /* `bytes` are read in `tag` accesses, or written if `detail` is 1 */
    EVENT_SPAWN, /* `tag` processes start, numbered from `peer` on */
    EVENT_OUTPUT, /* the rank has printed the trace's output number `tag` */
    EVENT_MARK,   /* MPE's event `tag`; `detail` is an enum mark, and its name, text and colour are
                     the labels `message`, `receive` and `context` */
    EVENT_PAUSE,  /* MPI_Pcontrol: tracing stops if `detail` is 1, and else goes on */
    EVENT_THREAD, /* `detail` is an enum thread_change */
    EVENT_KIND_COUNT,
    /* In journals only: the window holds the values that have the key `receive`, or with 0, values
     * that are no longer kept. */
    EVENT_WINDOW_SEEN = UINT8_MAX - 1,
    /* In journals only: the rank is number `tag` of the group that starts with `peer`, in the
     * communicator `message`.  */
    EVENT_JOIN = UINT8_MAX
};

/* The `detail` of EVENT_ENTER: what its `context`, `peer` and `tag` describe. */
enum topic {
    TOPIC_NONE,
    TOPIC_MESSAGE,
    TOPIC_PROBE,
    TOPIC_COLLECTIVE, /* call `tag` on its communicator, with root `peer` and algorithm `mode` */
    TOPIC_PRIVATE_COLLECTIVE, /* likewise, but the library's own, and so without its messages */
    TOPIC_WAIT,               /* for the transfers in `message` and `receive`: see event_awaits */
    TOPIC_LOCK_SHARED,
    TOPIC_LOCK_EXCLUSIVE,
};

/* The first also stands for detaching the only one, which leaves 0 bytes. */
enum attachment_change {
    ATTACHED_ONLY_ONE,
    ATTACHED_ANOTHER,
    ATTACHED_AUTOMATIC,
    DETACHED_ONE_OF_SEVERAL
};

enum thread_change {
    THREAD_STARTS, /* thread `tag` has started it */
    THREAD_ENDS,
    THREAD_ENTERS_REGION, /* of `bytes` threads, which thread `tag` leads, or with -1 this one */
    THREAD_LEAVES_REGION, /* `mode` is 1 if it then has nothing to do */
    /* `mode` is an enum thread_wait_kind; for lock `bytes`, and for thread `tag`. It comes again
     * when the lock gets another holder. */
    THREAD_WAITS,
    THREAD_GOES_ON, /* thread `tag` has ended that wait */
};

enum mark { MARK_ALONE, MARK_BEGINS_STATE, MARK_ENDS_STATE };

enum epoch_change {
    EPOCH_FENCE_OPENS,
    EPOCH_FENCE_RENEWS,
    EPOCH_FENCE_CLOSES,
    EPOCH_ACCESS_OPENS,
    EPOCH_ACCESS_CLOSES,
    EPOCH_EXPOSURE_OPENS,
    EPOCH_EXPOSURE_CLOSES,
    EPOCH_LOCKED_SHARED,
    EPOCH_LOCKED_EXCLUSIVE,
    EPOCH_UNLOCKED,
    EPOCH_WINDOW_MADE, /* of `bytes` */
    EPOCH_WINDOW_FREED,
};

/* All but the last happen at the target. */
enum landing { LANDING_IN_WINDOW, LANDING_READ, LANDING_READ_AND_UPDATED, LANDING_AT_ORIGIN };

enum match_cause { MATCH_ON_ARRIVAL, MATCH_ON_POST, MATCH_BY_PROBE };

/* The `detail` of EVENT_LEAVE. */
enum call_outcome { CALL_SUCCEEDED, CALL_FOUND_NOTHING, CALL_FAILED };

struct event {
    uint64_t time_ns;
    uint64_t site;    /* a return address in the journal; in a trace, an index of its sites */
    uint64_t message; /* identifies a message throughout a run; 0 is none or unknown */
    uint64_t receive; /* likewise for a receive */
    uint64_t bytes;
    int32_t rank, peer; /* processes, numbered as in MPI_COMM_WORLD, and then as spawned */
    int32_t tag;
    uint32_t context;
    uint16_t function;
    uint16_t thread;
    uint8_t kind, mode, protocol, detail;
};

_Static_assert(sizeof(struct event) == 64, "the trace format fixes an event's size");

/* A rank numbers its transfers. A wait names the first of them, and has a bit for it and for each
 * one after; the last bit stands for all the rest. */
enum { LAST_AWAITED_BIT = 63 };

static inline bool event_awaits(const struct event *wait, uint64_t transfer)
{
    uint64_t bit = (transfer >> SOURCE_BITS) - wait->message;
    return transfer >> SOURCE_BITS >= wait->message &&
           wait->receive >> (bit < LAST_AWAITED_BIT ? bit : LAST_AWAITED_BIT) & 1;
}

static inline bool event_is_of_message(const struct event *event)
{
    return event->kind >= EVENT_SEND && event->kind <= EVENT_CANCEL;
}

static inline bool event_is_thread_change(const struct event *event, enum thread_change change)
{
    return event->kind == EVENT_THREAD && event->detail == change;
}

/* Whether the thread neither computes nor is in MPI after this EVENT_THREAD. */
static inline bool event_stops_thread(const struct event *event)
{
    return event->detail == THREAD_ENDS || event->detail == THREAD_WAITS ||
           (event->detail == THREAD_LEAVES_REGION && event->mode);
}

static inline bool event_is_one_sided(const struct event *event)
{
    return event->kind >= EVENT_EPOCH && event->kind <= EVENT_LAND;
}

static inline bool event_has_context(const struct event *event)
{
    return event_is_of_message(event) || event_is_one_sided(event) ||
           (event->kind == EVENT_ENTER && event->detail != TOPIC_NONE &&
            (event->detail != TOPIC_WAIT || event->context));
}
