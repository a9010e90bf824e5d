/* A loop makes the same short broadcast again and again. In a real run the root's first message
 * then leaves before the arguments are read anew, so that the bookkeeping is done while it travels.
 */
#pragma once

#include "libmpi_sim/objects/comm.h"

struct early_send {
    /* Of the latest call as the root. With a predefined type, equal ones pass the same checks. */
    const void *buffer, *type;
    uint64_t comm_identity;
    int count, algorithm;

    const struct comm *comm; /* NULL if the present call is not of that kind */
    uint64_t sequence;
    bool has_left;

    /* Its first message, or NULL if that is not known. */
    const void *data;
    uint64_t bytes;
    int32_t process, tag_flags;
};

/* For the first step of a collective call: NULL unless the shortcut has seen this call. */
struct early_send *early_send_of(const struct comm *comm, uint64_t sequence);

/* Returns false, since the call is never complete. */
bool coll_bcast_shortcut(struct call_site caller, void *buffer, int count, MPI_Datatype type,
                         int root, MPI_Comm comm_handle);
