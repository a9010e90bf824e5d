#include "libmpi_sim/coll/table.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/hash.h"
#include "libmpi_sim/coll/collectives.h"

enum { ALIGNMENT = 16 };

bool table_is_shared_in(const struct comm *comm)
{
    return process->device->share && comm->group->size > MOST_RANKS_WITH_OWN_TABLES;
}

static void destroy(struct object *object)
{
    const struct table *table = (struct table *)object;
    if (table->is_shared)
        process->device->unshare(table->is_derived);
    else
        free(table->is_derived);
}

struct table *table_new(const struct comm *comm, int number, size_t row_bytes, size_t derived_bytes)
{
    struct table *table = object_create(HANDLE_NONE, sizeof *table, destroy);
    size_t derived_start = ALIGNMENT + roundup(row_bytes, ALIGNMENT),
           bytes = derived_start + derived_bytes;
    /* Ranks that wrongly make different calls must not take one table for two sizes. */
    uint64_t key = hash_pair((comm->lender ? comm->lender : comm)->identity + (uint64_t)number,
                             hash_pair(comm->collectives_started, bytes));
    table->is_shared = table_is_shared_in(comm);
    char *memory = table->is_shared ? process->device->share(key, bytes, comm->group->size)
                                    : allocate(bytes, 1);
    table->is_derived = (bool *)memory;
    table->rows = memory + ALIGNMENT;
    table->derived = memory + derived_start;
    return table;
}

void table_await_rows(struct comm *comm, size_t received_bytes)
{
    coll_barrier(comm, NULL);
    process->device->spend(received_bytes);
}

struct table *table_gather(struct comm *comm, const void *row, int count, MPI_Datatype type,
                           size_t derived_bytes)
{
    const struct datatype *item = object_find(type, HANDLE_DATATYPE);
    size_t row_bytes = (size_t)(count * item->size), bytes = (size_t)comm->group->size * row_bytes;
    struct table *table = table_new(comm, 0, bytes, derived_bytes);
    if (table->is_shared) {
        memcpy((char *)table->rows + (size_t)comm->rank * row_bytes, row, row_bytes);
        table_await_rows(comm, bytes);
    } else {
        coll_even(COLLECTIVE_ALLGATHER, row, count, type, table->rows, count, type, comm, NULL);
    }
    return table;
}

bool table_is_first_to_derive(struct table *table)
{
    bool was_derived = *table->is_derived;
    *table->is_derived = true;
    return !was_derived;
}
