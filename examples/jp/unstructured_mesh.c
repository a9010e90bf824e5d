/* Diffusion on a mesh of triangles that the solver knows only as a list of edges. Each rank
 * works out which of its vertices others need and which ghost vertices it needs from them. A
 * graph topology then names the neighbours, and one neighbourhood collective a step exchanges
 * the values. For brevity every rank holds the whole edge list and uses global vertex numbers;
 * a large code keeps only its own part.
 *
 * 非構造格子（三角形メッシュ）上の拡散。ソルバは格子を辺のリストとしてしか扱わない。
 * 各プロセスは、相手が必要とする自分の節点と、自分が必要とする相手の節点（ゴースト節点）を
 * 調べる。隣接関係をグラフトポロジで表し、各ステップで隣接集団通信を 1 回行う。簡単のため
 * 全プロセスが辺のリスト全体と大域節点番号を使うが、大規模なコードでは自分の担当部分だけを
 * 持つ。
 *
 * ranks: 4
 * verdict: ok
 * prints: 144 vertices and 385 edges, equal to the serial result
 */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { SIDE = 12, VERTICES = SIDE * SIDE, MOST_EDGES = 3 * VERTICES, STEPS = 20, ANYONE = -1 };

static int edges[MOST_EDGES][2], edge_count, owner[VERTICES];

/* The vertices that go to, or come from, each neighbour in turn. */
struct lists {
    int vertices[2 * MOST_EDGES], total, counts[VERTICES], displs[VERTICES];
};

static void add_edge(int from, int to)
{
    edges[edge_count][0] = from;
    edges[edge_count++][1] = to;
}

/* Stands for a mesh generator and a partitioner: squares cut irregularly, in slanting bands. */
static void make_mesh(int parts)
{
    for (int v = 0; v < VERTICES; v++) {
        int x = v % SIDE, y = v / SIDE;
        owner[v] = (x + y) * parts / (2 * SIDE - 1);
        if (x + 1 < SIDE)
            add_edge(v, v + 1);
        if (y + 1 < SIDE)
            add_edge(v, v + SIDE);
        int rising = v * v % 7 < 2;
        if (x + 1 < SIDE && y + 1 < SIDE)
            add_edge(rising ? v : v + 1, rising ? v + SIDE + 1 : v + SIDE);
    }
}

/* Appends the holder's vertices that have an edge to one of the reader's, and counts them.
 * Both ranks list them in ascending order, so only the values need to travel. */
static int list_border(struct lists *lists, int neighbour, int holder, int reader)
{
    bool needed[VERTICES] = {false};
    for (int e = 0; e < edge_count; e++)
        for (int end = 0; end < 2; end++)
            if (owner[edges[e][end]] == holder && owner[edges[e][1 - end]] == reader)
                needed[edges[e][end]] = true;
    lists->displs[neighbour] = lists->total;
    for (int v = 0; v < VERTICES; v++)
        if (needed[v])
            lists->vertices[lists->total++] = v;
    return lists->counts[neighbour] = lists->total - lists->displs[neighbour];
}

static MPI_Comm connect_parts(int rank, int size, struct lists *out, struct lists *in)
{
    int neighbours[VERTICES], degree = 0;
    for (int peer = 0; peer < size; peer++)
        if (peer != rank && list_border(out, degree, rank, peer) > 0) {
            list_border(in, degree, peer, rank);
            neighbours[degree++] = peer;
        }
    printf("rank %d: neighbours %d, values sent %d, ghosts %d\n", rank, degree, out->total,
           in->total);
    MPI_Comm graph; /* The counts serve as the edges' weights. */
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, degree, neighbours, in->counts, degree,
                                   neighbours, out->counts, MPI_INFO_NULL, 0, &graph);
    return graph;
}

static void exchange(double *values, const struct lists *out, const struct lists *in,
                     MPI_Comm graph)
{
    static double sbuf[2 * MOST_EDGES], rbuf[2 * MOST_EDGES];
    for (int i = 0; i < out->total; i++)
        sbuf[i] = values[out->vertices[i]];
    MPI_Neighbor_alltoallv(sbuf, out->counts, out->displs, MPI_DOUBLE, rbuf, in->counts, in->displs,
                           MPI_DOUBLE, graph);
    for (int i = 0; i < in->total; i++)
        values[in->vertices[i]] = rbuf[i];
}

/* One step for the vertices of one part, or of all. */
static void diffuse(double *values, int part)
{
    double inflow[VERTICES] = {0};
    for (int e = 0; e < edge_count; e++)
        for (int end = 0; end < 2; end++) {
            int v = edges[e][end], other = edges[e][1 - end];
            if (part == ANYONE || owner[v] == part)
                inflow[v] += values[other] - values[v];
        }
    for (int v = 0; v < VERTICES; v++)
        values[v] += 0.1 * inflow[v];
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    make_mesh(size);
    static struct lists out, in;
    MPI_Comm graph = connect_parts(rank, size, &out, &in);

    double values[VERTICES], serial[VERTICES];
    for (int v = 0; v < VERTICES; v++) {
        serial[v] = v % 17;
        values[v] = owner[v] == rank ? serial[v] : 0;
    }
    for (int step = 0; step < STEPS; step++) {
        exchange(values, &out, &in, graph);
        diffuse(values, rank);
    }

    for (int step = 0; step < STEPS; step++)
        diffuse(serial, ANYONE);
    int equal = 1;
    for (int v = 0; v < VERTICES; v++)
        equal = equal && (owner[v] != rank || fabs(values[v] - serial[v]) < 1e-12);
    MPI_Allreduce(MPI_IN_PLACE, &equal, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d vertices and %d edges, %s the serial result\n", VERTICES, edge_count,
               equal ? "equal to" : "DIFFERENT from");

    MPI_Comm_free(&graph);
    MPI_Finalize();
    return equal ? 0 : 1;
}
