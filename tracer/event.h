/* One step of a run. The layout and the numbers are the trace format: see docs/trace-format.md. */
#ifndef TRACER_EVENT_H
#define TRACER_EVENT_H

#include "model/message.h"

enum event_kind {
    EVENT_ENTER,   /* an MPI call begins */
    EVENT_LEAVE,   /* and returns; `bytes` counts fruitless polls left out before it */
    EVENT_SEND,    /* a message, or its request to send, leaves `rank` for `peer` */
    EVENT_POST,    /* a receive is posted; `detail` is 1 if it joins the expected queue */
    EVENT_QUEUED,  /* a message arrives from `peer` and joins the unexpected queue */
    EVENT_MATCH,   /* a message meets a receive; `detail` is an enum match_cause */
    EVENT_CLEAR,   /* the clear-to-send from `peer` arrives and the data starts to leave */
    EVENT_SENT,    /* the last byte of a rendezvous has left */
    EVENT_DELIVER, /* the data is in the receive buffer; `detail` is 1 after an extra copy */
    EVENT_ROOM,    /* the system buffer takes a message that was waiting for room */
    EVENT_CANCEL,  /* a receive, or else a message, is withdrawn */
    EVENT_ATTACH,  /* the attached buffer now has `bytes` */
    EVENT_CHOICE,  /* `detail` is an enum choice; alternative `tag` of `bytes` was taken */
    EVENT_EXIT,    /* the process ends with status `tag` */
    EVENT_EPOCH,   /* `detail` is an enum epoch_step, towards `peer` or, with -1, the whole group */
    EVENT_ISSUE, /* a one-sided call names byte `receive` at `peer`; `detail` is 1 if it fetches */
    EVENT_LAND,  /* it takes effect; `detail` is an enum landing */
    EVENT_FILE,  /* `bytes` are read in `tag` accesses, or written if `detail` is 1 */
    EVENT_SPAWN, /* `tag` processes start, numbered from `peer` on */
    EVENT_KIND_COUNT
};

enum epoch_step {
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

#endif
