#include "harness.h"

CASE(dimensions_are_balanced, 1)
{
    const int rows[][4] = {
        {24, 4, 3, 2}, {7, 7, 1, 1}, {5040, 21, 16, 15}, {1000000, 100, 100, 100}};
    for (int i = 0; i < LENGTH(rows); i++) {
        int dims[3] = {0};
        MPI_Dims_create(rows[i][0], 3, dims);
        CHECK(memcmp(dims, &rows[i][1], sizeof dims) == 0);
    }
    int five[5] = {0};
    MPI_Dims_create(98784, 5, five);
    CHECK(five[2] == 9);
    int dims[] = {0, 2, 0};
    MPI_Dims_create(144, 3, dims);
    CHECK(dims[0] == 9 && dims[2] == 8);
}

CASE(grid_wraps_only_where_periodic, 7)
{
    MPI_Comm grid, row;
    int dims[] = {2, 3}, periods[] = {0, 1}, place[2], number, from, to;
    MPI_Cart_map(WORLD, 2, dims, periods, &number);
    MPI_Cart_create(WORLD, 2, dims, periods, 0, &grid);
    CHECK((grid == MPI_COMM_NULL) == (rank == 6) && (number == MPI_UNDEFINED) == (rank == 6));
    if (rank == 6)
        return;
    MPI_Topo_test(grid, &number);
    CHECK(number == MPI_CART);
    MPI_Cartdim_get(grid, &number);
    MPI_Cart_get(grid, 2, dims, periods, place);
    CHECK(number == 2 && place[0] == rank / 3 && place[1] == rank % 3);
    MPI_Cart_coords(grid, 5, 2, place);
    MPI_Cart_rank(grid, (int[]){1, -1}, &number);
    CHECK(place[0] == 1 && place[1] == 2 && number == 5);
    MPI_Cart_shift(grid, 0, 1, &from, &to);
    CHECK(from == (rank < 3 ? MPI_PROC_NULL : rank - 3) &&
          to == (rank < 3 ? rank + 3 : MPI_PROC_NULL));
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    MPI_Cart_shift(row, 0, 1, &from, &to);
    CHECK(to == (rank + 1) % 3);
}

CASE(graph_lists_neighbours, 3)
{
    MPI_Comm star;
    int index[] = {2, 3, 4}, edges[] = {1, 2, 0, 0}, nodes, count, found[4], ends[3];
    MPI_Graph_map(WORLD, 3, index, edges, &count);
    CHECK(count == rank);
    MPI_Graph_create(WORLD, 3, index, edges, 0, &star);
    MPI_Graphdims_get(star, &nodes, &count);
    CHECK(nodes == 3 && count == 4);
    MPI_Graph_get(star, 3, 4, ends, found);
    CHECK(memcmp(found, edges, sizeof edges) == 0 && ends[1] == 3);
    MPI_Graph_neighbors_count(star, 0, &count);
    MPI_Graph_neighbors(star, 0, 2, found);
    CHECK(count == 2 && found[1] == 2);
}

CASE(one_rank_declares_a_distributed_graph, 3)
{
    MPI_Comm ring;
    int in, out, weighted, source, target, weights[2];
    MPI_Dist_graph_create(WORLD, rank ? 0 : 3, (int[]){0, 1, 2}, (int[]){1, 1, 1}, (int[]){1, 2, 0},
                          (int[]){10, 11, 12}, MPI_INFO_NULL, 0, &ring);
    MPI_Dist_graph_neighbors_count(ring, &in, &out, &weighted);
    MPI_Dist_graph_neighbors(ring, 1, &source, &weights[0], 1, &target, &weights[1]);
    CHECK(in == 1 && out == 1 && weighted && source == (rank + 2) % 3 && target == (rank + 1) % 3 &&
          weights[0] == 10 + source && weights[1] == 10 + rank);
}

static void exchange(int form, MPI_Comm comm, const int sent[2], int got[2])
{
    MPI_Request request = MPI_REQUEST_NULL;
    const int ones[] = {1, 1}, places[] = {0, 1};
    const MPI_Aint offsets[] = {0, sizeof(int)};
    const MPI_Datatype types[] = {MPI_INT, MPI_INT};
#define EITHER(blocking, nonblocking, ...) \
    (form % 2 ? blocking(__VA_ARGS__, comm) : nonblocking(__VA_ARGS__, comm, &request))
    if (form < 2)
        EITHER(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, sent, 1, MPI_INT, got, 1, MPI_INT);
    else if (form < 4)
        EITHER(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, sent, 1, MPI_INT, got, ones,
               places, MPI_INT);
    else if (form < 6)
        EITHER(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, sent, 1, MPI_INT, got, 1, MPI_INT);
    else if (form < 8)
        EITHER(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, sent, ones, places, MPI_INT, got,
               ones, places, MPI_INT);
    else
        EITHER(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, sent, ones, offsets, types, got,
               ones, offsets, types);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void check_ring(MPI_Comm ring)
{
    for (int form = 0; form < 10; form++) {
        int got[2] = {-1, -1};
        exchange(form, ring, (int[]){10 * rank, 10 * rank + 1}, got);
        CHECK(got[0] == 10 * ((rank + size - 1) % size) + (form >= 4) &&
              got[1] == 10 * ((rank + 1) % size));
    }
}

CASE(neighbours_in_a_distributed_graph, 4)
{
    MPI_Comm ring;
    int sides[] = {(rank + 3) % 4, (rank + 1) % 4};
    MPI_Dist_graph_create_adjacent(WORLD, 2, sides, MPI_UNWEIGHTED, 2, sides, MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &ring);
    check_ring(ring);
}

CASE(same_neighbour_on_both_sides, 2)
{
    MPI_Comm ring;
    MPI_Cart_create(WORLD, 1, &size, (int[]){1}, 0, &ring);
    check_ring(ring);
}
