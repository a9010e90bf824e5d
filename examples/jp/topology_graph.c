/* A graph topology names any neighbours, and a neighbourhood collective talks only to them.
 * MPI_Graph_create needs the whole graph on every rank; the distributed form needs only a
 * rank's own edges, and so suits large jobs.
 *
 * グラフトポロジでは任意の隣接関係を定義でき、隣接集団通信はその相手とだけ通信する。
 * MPI_Graph_create は全プロセスにグラフ全体を与える必要がある。分散グラフは自分の辺だけを
 * 与えればよいので、大規模な実行に向く。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 2 distributed graph: 100 101 103
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, MOST_NEIGHBOURS = 3 };

/* A triangle 0-1-2 with a tail 2-3. The neighbours of rank r end before edges[ends[r]]. */
static const int ends[RANKS] = {2, 4, 7, 8}, edges[] = {1, 2, 0, 2, 0, 1, 3, 2};

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    int mine = 100 + rank, theirs[MOST_NEIGHBOURS], degree, neighbours[MOST_NEIGHBOURS];
    MPI_Comm graph, distributed;
    MPI_Graph_create(MPI_COMM_WORLD, RANKS, ends, edges, 0 /* keep the numbering */, &graph);
    MPI_Graph_neighbors_count(graph, rank, &degree);
    MPI_Graph_neighbors(graph, rank, degree, neighbours);
    show(rank, "neighbours", neighbours, degree);
    MPI_Neighbor_allgather(&mine, 1, MPI_INT, theirs, 1, MPI_INT, graph);
    show(rank, "graph", theirs, degree);

    const int weights[MOST_NEIGHBOURS] = {1, 1, 1}; /* A hint: the traffic on each edge. */
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, neighbours, weights, degree, neighbours,
                                   weights, MPI_INFO_NULL, 0, &distributed);
    MPI_Neighbor_allgather(&mine, 1, MPI_INT, theirs, 1, MPI_INT, distributed);
    show(rank, "distributed graph", theirs, degree);

    MPI_Comm_free(&distributed);
    MPI_Comm_free(&graph);

    MPI_Finalize();
    return 0;
}
