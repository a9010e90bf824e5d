/* What every member of a communicator must know of every other, such as the keys of a split.
 *
 * With a copy on each rank, a job's memory and time would grow as the square of its size. So in a
 * large communicator the simulated ranks share one table. */
#pragma once

#include "libmpi_sim/objects/comm.h"

enum { MOST_RANKS_WITH_OWN_TABLES = 256 };

struct table {
    struct object object;
    bool is_shared;
    bool *is_derived;
    void *rows;
    void *derived; /* zeroed room for what is worked out from the rows */
};

bool table_is_shared_in(const struct comm *comm);
/* Each member calls it with the same sizes, and then writes its rows. `number` tells apart the
 * tables of one collective call. */
struct table *table_new(const struct comm *comm, int number, size_t row_bytes,
                        size_t derived_bytes);
/* Collective, and only for a shared table: waits until all have written. It takes as long as a
 * barrier and a copy of what this rank would have received. */
void table_await_rows(struct comm *comm, size_t received_bytes);
/* Collective: a table with one row from each member. */
struct table *table_gather(struct comm *comm, const void *row, int count, MPI_Datatype type,
                           size_t derived_bytes);
/* True for one of those who share it, who must fill in `derived` before its next MPI call. */
bool table_is_first_to_derive(struct table *table);
