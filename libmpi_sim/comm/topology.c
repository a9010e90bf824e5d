#include "libmpi_sim/comm/topology.h"

#include <stdlib.h>

#include "base/hash.h"
#include "libmpi_sim/coll/executor.h"

static void destroy(struct object *object)
{
    struct topology *topology = (struct topology *)object;
    const int *arrays[] = {topology->neighbors.sources,
                           topology->neighbors.destinations,
                           topology->sizes,
                           topology->periods,
                           topology->index,
                           topology->edges,
                           topology->source_weights,
                           topology->destination_weights};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free((void *)arrays[i]);
}

struct topology *topology_new(int kind)
{
    struct topology *topology = object_create(HANDLE_TOPOLOGY, sizeof *topology, destroy);
    topology->kind = kind;
    return topology;
}

struct comm *topology_comm(struct comm *parent, int size, int kind)
{
    if (parent->rank >= size)
        return NULL;
    struct range_list kept = {0};
    if (size < parent->group->size)
        ranges_add_ranks(&kept, parent->group, 0, 1, size);
    struct group *group = kept.items ? group_of_ranges(kept) : object_hold(parent->group);
    struct comm *comm = comm_new(parent, group, NULL);
    object_release(group);
    comm->topology = topology_new(kind);
    return comm;
}

void topology_agree_on(const struct comm *parent, const char *name, int count, const int values[],
                       bool are_flags)
{
    uint64_t digest = (uint64_t)count;
    for (int i = 0; i < count; i++)
        digest = hash_pair(digest, are_flags ? values[i] != 0 : (uint64_t)values[i]);
    agreement_check_argument(parent, name, 0, digest);
}

/* MPI_Topo_test */
int topology_test(const struct comm *comm, int *kind)
{
    *kind = comm->topology ? comm->topology->kind : MPI_UNDEFINED;
    return MPI_SUCCESS;
}
