/* Graphs of which a rank knows only its own edges. */
#include <stdlib.h>
#include <string.h>

#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/coll/table.h"
#include "libmpi_sim/comm/topology.h"
#include "libmpi_sim/runtime/notation.h"

struct edge {
    int source, destination, weight;
};

enum { EDGE_INTS = sizeof(struct edge) / sizeof(int) };

static bool are_weights(const int *weights)
{
    return weights && weights != MPI_UNWEIGHTED && weights != MPI_WEIGHTS_EMPTY;
}

static int check_ends(const struct comm *comm, const char *name, int count, const int ranks[],
                      const int *weights)
{
    RETURN_IF_ERROR(check_array(name, ranks, count));
    RETURN_IF_ERROR(
        check_given("weights", count == 0 || weights == MPI_UNWEIGHTED || are_weights(weights)));
    for (int i = 0; i < count; i++) {
        RETURN_IF_ERROR(check_listed_rank(name, i, ranks[i], comm->group->size));
        if (are_weights(weights) && weights[i] < 0)
            return check_length(entry_name("weights", i).text, weights[i]);
    }
    return MPI_SUCCESS;
}

/* MPI_Dist_graph_create_adjacent */
int dist_graph_create_adjacent(struct comm *parent, int in_degree, const int sources[],
                               const int *source_weights, int out_degree, const int destinations[],
                               const int *destination_weights, MPI_Comm *created)
{
    RETURN_IF_ERROR(check_ends(parent, "sources", in_degree, sources, source_weights));
    RETURN_IF_ERROR(
        check_ends(parent, "destinations", out_degree, destinations, destination_weights));
    struct comm *comm = topology_comm(parent, parent->group->size, MPI_DIST_GRAPH);
    struct topology *graph = comm->topology;
    graph->neighbors = (struct neighbors){
        in_degree, out_degree, allocate_copy(sources, (size_t)in_degree, sizeof(int)),
        allocate_copy(destinations, (size_t)out_degree, sizeof(int)), false};
    graph->is_weighted = source_weights != MPI_UNWEIGHTED && destination_weights != MPI_UNWEIGHTED;
    if (graph->is_weighted) {
        graph->source_weights = allocate_copy(source_weights, (size_t)in_degree, sizeof(int));
        graph->destination_weights =
            allocate_copy(destination_weights, (size_t)out_degree, sizeof(int));
    }
    return team_create_comm(team_of(parent), comm, created, NULL);
}

/* Fills in the displacements, and returns the total. */
static int add_up(int ranks, const int counts[], int displacements[])
{
    int total = 0;
    for (int rank = 0; rank < ranks; total += counts[rank++])
        displacements[rank] = total;
    return total;
}

static int end_of(struct edge edge, bool is_source)
{
    return is_source ? edge.source : edge.destination;
}

/* Each of these two sends every edge to one of its ends, and returns those that arrive here, in the
 * order of their senders. */
static struct edge *deliver_by_messages(struct team *team, const struct edge edges[], int count,
                                        bool to_source, int *arrived)
{
    size_t ranks = (size_t)team->comm->group->size;
    int *out_counts = allocate(5 * ranks, sizeof(int)), *out_starts = out_counts + ranks,
        *filled = out_starts + ranks;
    int *in_counts = filled + ranks, *in_starts = in_counts + ranks;
    for (int i = 0; i < count; i++)
        out_counts[end_of(edges[i], to_source)] += EDGE_INTS;
    add_up((int)ranks, out_counts, out_starts);
    struct edge *out = allocate((size_t)count, sizeof *out);
    for (int i = 0; i < count; i++) {
        int rank = end_of(edges[i], to_source);
        out[out_starts[rank] / EDGE_INTS + filled[rank]++] = edges[i];
    }
    coll_even(COLLECTIVE_ALLTOALL, out_counts, 1, MPI_INT, in_counts, 1, MPI_INT, team_next(team),
              NULL);
    *arrived = add_up((int)ranks, in_counts, in_starts) / EDGE_INTS;
    struct edge *in = allocate((size_t)*arrived, sizeof *in);
    coll_alltoallv(COLLECTIVE_ALLTOALL, out, NUMBERS(out_counts), NUMBERS(out_starts), MPI_INT, in,
                   NUMBERS(in_counts), NUMBERS(in_starts), MPI_INT, team_next(team), NULL);
    free(out);
    free(out_counts);
    return in;
}

static struct edge *deliver_by_table(struct team *team, const struct edge edges[], int count,
                                     bool to_source, int *arrived)
{
    int ranks = team->comm->group->size, own = team->comm->rank;
    struct table *counts =
        table_gather(team_next(team), &count, 1, MPI_INT, ((size_t)ranks + 1) * sizeof(int));
    int *starts = counts->derived;
    if (table_is_first_to_derive(counts))
        starts[ranks] = add_up(ranks, counts->rows, starts);
    int total = starts[ranks];
    /* For each rank and then each edge: 1 more than the number of the next edge with that end. */
    struct table *all = table_new(team_next(team), 1, (size_t)total * sizeof *edges,
                                  ((size_t)ranks + (size_t)total) * sizeof(int));
    struct edge *rows = all->rows;
    int *firsts = all->derived, *nexts = firsts + ranks;
    memcpy(&rows[starts[own]], edges, (size_t)count * sizeof *edges);
    table_await_rows(team_next(team), 0);
    for (int i = table_is_first_to_derive(all) ? total - 1 : -1; i >= 0; i--) {
        nexts[i] = firsts[end_of(rows[i], to_source)];
        firsts[end_of(rows[i], to_source)] = i + 1;
    }
    struct edge *in = NULL;
    int64_t capacity = 0;
    *arrived = 0;
    for (int next = firsts[own]; next > 0; next = nexts[next - 1]) {
        in = enlarge_array(in, *arrived, &capacity, sizeof *in);
        in[(*arrived)++] = rows[next - 1];
    }
    object_release(all);
    object_release(counts);
    return in;
}

/* Returns the other ends of the edges of which this rank is the source, or the destination. */
static int *deliver(struct team *team, const struct edge edges[], int count, bool to_source,
                    int *arrived, int **weights)
{
    struct edge *in = (table_is_shared_in(team->comm) ? deliver_by_table : deliver_by_messages)(
        team, edges, count, to_source, arrived);
    int *ends = allocate((size_t)*arrived, sizeof *ends);
    *weights = allocate((size_t)*arrived, sizeof **weights);
    for (int i = 0; i < *arrived; i++) {
        ends[i] = end_of(in[i], !to_source);
        (*weights)[i] = in[i].weight;
    }
    free(in);
    return ends;
}

/* MPI_Dist_graph_create */
int dist_graph_create(struct comm *parent, int count, const int sources[], const int degrees[],
                      const int destinations[], const int *weights, MPI_Comm *created)
{
    int total = 0;
    RETURN_IF_ERROR(check_ends(parent, "sources", count, sources, MPI_UNWEIGHTED));
    for (int i = 0; i < count; i++)
        if (degrees[i] < 0 || __builtin_add_overflow(total, degrees[i], &total))
            return fail(MPI_ERR_ARG, "%s is %d, which is not a possible number of edges",
                        entry_name("degrees", i).text, degrees[i]);
    RETURN_IF_ERROR(check_ends(parent, "destinations", total, destinations, weights));
    struct edge *edges = allocate((size_t)total, sizeof *edges);
    for (int i = 0, edge = 0; i < count; i++)
        for (int left = degrees[i]; left > 0; left--, edge++)
            edges[edge] = (struct edge){sources[i], destinations[edge],
                                        are_weights(weights) ? weights[edge] : 0};

    struct team team = team_of(parent);
    struct comm *comm = topology_comm(parent, parent->group->size, MPI_DIST_GRAPH);
    struct topology *graph = comm->topology;
    struct neighbors *neighbors = &graph->neighbors;
    graph->is_weighted = weights != MPI_UNWEIGHTED;
    neighbors->sources =
        deliver(&team, edges, total, false, &neighbors->source_count, &graph->source_weights);
    neighbors->destinations = deliver(&team, edges, total, true, &neighbors->destination_count,
                                      &graph->destination_weights);
    free(edges);
    return team_create_comm(team, comm, created, NULL);
}

/* MPI_Dist_graph_neighbors_count */
int dist_graph_count_neighbors(const struct comm *comm, int *in_degree, int *out_degree,
                               int *is_weighted)
{
    *in_degree = comm->topology->neighbors.source_count;
    *out_degree = comm->topology->neighbors.destination_count;
    *is_weighted = comm->topology->is_weighted;
    return MPI_SUCCESS;
}

/* MPI_Dist_graph_neighbors */
int dist_graph_neighbors(const struct comm *comm, int in_room, int sources[], int *source_weights,
                         int out_room, int destinations[], int *destination_weights)
{
    const struct topology *graph = comm->topology;
    const struct neighbors *neighbors = &graph->neighbors;
    copy_at_most(in_room, sources, neighbors->source_count, neighbors->sources);
    copy_at_most(out_room, destinations, neighbors->destination_count, neighbors->destinations);
    if (graph->is_weighted && are_weights(source_weights))
        copy_at_most(in_room, source_weights, neighbors->source_count, graph->source_weights);
    if (graph->is_weighted && are_weights(destination_weights))
        copy_at_most(out_room, destination_weights, neighbors->destination_count,
                     graph->destination_weights);
    return MPI_SUCCESS;
}
