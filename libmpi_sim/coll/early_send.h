/* A loop makes the same short collective call again and again. In a real run its first message then
 * leaves before the arguments are read anew, so that the bookkeeping is done while it travels. */
#pragma once

#include "libmpi_sim/objects/comm.h"

struct early_send {
    /* Of the latest call. With predefined types and operations, equal ones pass the same checks. */
    struct early_arguments {
        const void *send, *receive, *type, *op;
        uint64_t comm_identity;
        int64_t count, root, algorithm;
    } arguments;
    const struct comm *comm;
    uint64_t sequence;
    bool has_left;

    /* Its first message, or NULL if that is not known. */
    const void *data;
    uint64_t bytes;
    int32_t process, tag_flags;
};

/* For the first step of a collective call: NULL unless a shortcut has seen this call. */
struct early_send *early_send_of(const struct comm *comm, uint64_t sequence);

/* Both return false, since the call is never complete. */
bool coll_bcast_shortcut(struct call_site caller, void *buffer, int count, MPI_Datatype type,
                         int root, MPI_Comm comm);
bool coll_reduce_everywhere_shortcut(struct call_site caller, const void *send, void *receive,
                                     int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm);
