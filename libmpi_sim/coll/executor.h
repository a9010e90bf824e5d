/* Runs one rank's schedule of a collective, blocking or not, on either device. */
#pragma once

#include "libmpi_sim/coll/op.h"
#include "libmpi_sim/p2p/request.h"
#include "libmpi_sim/p2p/transfer.h"

/* The send or the receive buffer. Its blocks follow one another in `whole`, unless listed. */
struct side {
    struct stream whole;
    int listed_count;
    MPI_Count bytes; /* of all its blocks, unless they are listed */

    struct stream *listed;
};

/* A collective call whose arguments have been read. It starts out zeroed but for its call. */
struct plan {
    struct collective_call call;
    struct side sides[BUFFER_SCRATCH];
    struct comm *comm;
    struct op *op;
    /* What every rank must agree on, where there is such a thing. */
    const struct datatype *agreed_type;
    int64_t agreed_bytes;
};

/* Takes over the plan. With a `request`, only starts it or, in a call such as MPI_Bcast_init,
 * only keeps it for MPI_Start. */
int executor_run(struct plan *plan, MPI_Request *request);
void plan_discard(struct plan *plan);
/* Writes down how often each persistent collective has been started. */
void executor_record_starts(void);

/* tracing.c: for the trace. The first returns whether the second should follow the call.
 * `number` is the same as `sequence`, but differs for each start of a persistent collective. */
OUT_OF_LINE bool plan_trace_start(const struct plan *plan, uint64_t sequence, uint64_t number);
OUT_OF_LINE void plan_trace_result(const struct plan *plan, uint64_t number);

/* agreement.c */

/* Compares this call with that of the first rank to make it. Ends the job if they cannot meet. */
void agreement_check(const struct plan *plan, uint64_t sequence);
/* For an argument that must be the same wherever `topic` is, before the call is counted. */
void agreement_check_argument(const struct comm *comm, const char *name, int topic,
                              uint64_t digest);
/* For a flag that all ranks must give if one does. */
OUT_OF_LINE void agreement_check_option(const struct comm *comm, const char *option, bool is_given);
/* Makes the comparisons that have been put off. */
OUT_OF_LINE void agreement_catch_up(void);
/* For a transfer that was not of the expected length. */
struct finding_record agreement_wrong_length(const struct transfer *transfer,
                                             enum severity severity);
OUT_OF_LINE void agreement_report_other_types(const struct typed_transfer *receive);
/* For a rank's own block, which is copied instead of sent. */
int agreement_check_own_block(const struct plan *plan, struct region from, struct region to);

static inline struct stream plan_stream(const struct plan *plan, struct region region)
{
    const struct side *side = &plan->sides[region.buffer];
    const struct blocks *blocks =
        region.buffer == BUFFER_SEND ? &plan->call.send : &plan->call.receive;
    struct stream stream = side->listed ? side->listed[region.block] : side->whole;
    stream.offset = region.offset + (side->listed ? 0 : region.block * blocks->bytes);
    return stream;
}

/* A broadcast's one buffer is its send side, even on the ranks that fill it. */
static inline bool plan_receives_broadcast(const struct plan *plan)
{
    return plan->call.collective == COLLECTIVE_BCAST &&
           plan->call.root != (plan->call.remote_size > 0 ? MPI_ROOT : plan->call.rank);
}

/* A library may go on reading counts and displacements until the request is complete. */
static inline void plan_claim_array(const struct plan *plan, struct numbers array, int length)
{
    if (!plan->comm->is_private)
        verify_claim(stream_of(array.start, process->byte), length * (MPI_Count)array.width,
                     USE_READ);
}

/* in_place.c: for a call that is failing. */
void in_place_advise(const struct collective_call *call) RARELY;
