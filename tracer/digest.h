/* Where a run's time went. */
#ifndef TRACER_DIGEST_H
#define TRACER_DIGEST_H

#include "tracer/trace.h"

enum { TOP_CALLS = 6, MATRIX_SIDE = 32, TOP_LATE_SENDERS = 6, KEPT_LEGS = 32 };

/* Of all the rank's threads. */
struct rank_times {
    uint64_t call_ns[TOP_CALLS + 1]; /* the last is for all other calls */
    uint64_t computing_ns;
};

enum path_part { PATH_COMPUTING, PATH_IN_MPI, PATH_IN_TRANSIT, PATH_UNTRACED, PATH_PART_COUNT };

struct digest {
    struct {
        uint64_t function, count, ns;
    } calls[TOP_CALLS + 1];
    uint64_t computing_ns, untraced_ns;

    /* Bytes from each group of ranks to each, collectives' and one-sided ones included. */
    uint64_t ranks_in_group, bytes[MATRIX_SIDE][MATRIX_SIDE];

    /* Time that receives waited before their messages were even sent, by the two lines. */
    struct lateness {
        uint64_t receive_site, send_site, count, ns, worst_ns, worst_step;
    } late[TOP_LATE_SENDERS];

    /* The chain of events, each caused by the one before, that ends last. A leg is its stay at one
     * rank; the latest come first. */
    uint64_t path_ns[PATH_PART_COUNT], leg_count;
    struct leg {
        uint32_t first_step, last_step;
    } legs[KEPT_LEGS];
};

/* Needs the index's links and lanes. */
void digest_build(struct trace *trace);

/* critical_path.c */
void critical_path_find(const struct trace *trace, struct digest *digest);

/* Whether a call can be kept waiting by a transfer that another one began. */
bool call_awaits(const struct event *call, const struct event *transfer);
/* Whether the call is a probe for such a message. */
bool probe_finds(const struct event *call, const struct event *arrival);

bool event_is_lock(const struct event *event);
/* Whether both are locks, which two ranks cannot hold at once. */
bool locks_conflict(const struct event *one, const struct event *other);

#endif
