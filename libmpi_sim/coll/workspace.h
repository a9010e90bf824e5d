/* Memory that one call hands on to the next, so that a small collective allocates nothing. */
#pragma once

#include "libmpi_sim/coll/executor.h"

struct workspace {
    struct schedule schedule;
    struct collective_call built_for;
    int built_with; /* the algorithm that had been asked for */

    struct typed_transfer *transfers;
    size_t transfer_bytes;
    void *scratch;
    size_t scratch_bytes;
};

/* With the call's schedule built, and room for its transfers and scratch. */
struct workspace *workspace_for(const struct collective_call *call);
void workspace_return(struct workspace *space);
