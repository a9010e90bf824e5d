/* Jacobi's iteration for Poisson's equation with the 5-point stencil. A Cartesian topology
 * finds the neighbours, datatypes describe the edges, and MPI_Sendrecv exchanges them before
 * each step. The grid is 18 x 10 points times the argument (default 4) each way.
 *
 * ヤコビ法によるポアソン方程式の解法（5 点差分、通信隠蔽無し）。カーテシアントポロジで
 * 隣接プロセスを求め、境界を派生データ型で表し、各ステップの前に MPI_Sendrecv で交換する。
 * 格子は 18 x 10 点を各方向に引数倍（既定は 4）したものである。
 *
 * ranks: 6
 * verdict: ok
 * prints: 72 x 40 points on 3 x 2 ranks, equal to the serial result
 */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { X, Y, STEPS = 20 };
enum { NORTHWARD, SOUTHWARD, EASTWARD, WESTWARD };

/* Points 1..nx by 1..ny of the grid, from x0 + 1 and y0 + 1 on, in a frame of ghost points.
 * On the outer boundary the frame is never written, and so keeps phi = 0. */
struct tile {
    int nx, ny, x0, y0;
    double h, *phi, *next;
};

struct halo {
    MPI_Comm grid;
    int north, south, east, west;
    MPI_Datatype xghost, yghost; /* What is exchanged in x, and in y. */
};

static double *at(const struct tile *t, int i, int j)
{
    return &t->phi[i * (t->ny + 2) + j]; /* Contiguous in y. */
}

static struct tile make_tile(const int points[2], const int dims[2], const int coords[2])
{
    struct tile t = {.h = 1.0 / (points[X] + 1)};
    t.x0 = points[X] * coords[X] / dims[X];
    t.y0 = points[Y] * coords[Y] / dims[Y];
    t.nx = points[X] * (coords[X] + 1) / dims[X] - t.x0;
    t.ny = points[Y] * (coords[Y] + 1) / dims[Y] - t.y0;
    t.phi = calloc((size_t)(t.nx + 2) * (t.ny + 2), sizeof(double));
    t.next = calloc((size_t)(t.nx + 2) * (t.ny + 2), sizeof(double));
    return t;
}

static void free_tile(const struct tile *t)
{
    free(t->phi);
    free(t->next);
}

static void relax(const struct tile *t, int i_first, int i_last, int j_first, int j_last)
{
    int row = t->ny + 2;
    for (int i = i_first; i <= i_last; i++)
        for (int j = j_first; j <= j_last; j++) {
            const double *p = at(t, i, j);
            double f = -t->h * (t->x0 + i + 2 * (t->y0 + j)); /* -(x + 2y) */
            t->next[i * row + j] = (p[row] + p[-row] + p[1] + p[-1] - t->h * t->h * f) / 4;
        }
}

static void advance(const struct tile *t)
{
    for (int i = 1; i <= t->nx; i++)
        memcpy(at(t, i, 1), &t->next[i * (t->ny + 2) + 1], t->ny * sizeof(double));
}

static struct halo make_halo(MPI_Comm grid, const struct tile *t)
{
    struct halo halo = {.grid = grid};
    MPI_Cart_shift(grid, X, 1, &halo.west, &halo.east);
    MPI_Cart_shift(grid, Y, 1, &halo.south, &halo.north);
    MPI_Type_contiguous(t->ny, MPI_DOUBLE, &halo.xghost);
    MPI_Type_vector(t->nx, 1, t->ny + 2, MPI_DOUBLE, &halo.yghost);
    MPI_Type_commit(&halo.xghost);
    MPI_Type_commit(&halo.yghost);
    return halo;
}

static void solve_blocking(const struct tile *t, const struct halo *h)
{
    for (int step = 0; step < STEPS; step++) {
        MPI_Sendrecv(at(t, 1, t->ny), 1, h->yghost, h->north, NORTHWARD, at(t, 1, 0), 1, h->yghost,
                     h->south, NORTHWARD, h->grid, MPI_STATUS_IGNORE);
        MPI_Sendrecv(at(t, 1, 1), 1, h->yghost, h->south, SOUTHWARD, at(t, 1, t->ny + 1), 1,
                     h->yghost, h->north, SOUTHWARD, h->grid, MPI_STATUS_IGNORE);
        MPI_Sendrecv(at(t, t->nx, 1), 1, h->xghost, h->east, EASTWARD, at(t, 0, 1), 1, h->xghost,
                     h->west, EASTWARD, h->grid, MPI_STATUS_IGNORE);
        MPI_Sendrecv(at(t, 1, 1), 1, h->xghost, h->west, WESTWARD, at(t, t->nx + 1, 1), 1,
                     h->xghost, h->east, WESTWARD, h->grid, MPI_STATUS_IGNORE);
        relax(t, 1, t->nx, 1, t->ny);
        advance(t);
    }
}

/* Every rank solves the whole problem alone, and compares its own tile. */
static bool equals_serial(const struct tile *t, const int points[2])
{
    struct tile whole = make_tile(points, (int[]){1, 1}, (int[]){0, 0});
    for (int step = 0; step < STEPS; step++) {
        relax(&whole, 1, whole.nx, 1, whole.ny);
        advance(&whole);
    }
    bool equal = true;
    for (int i = 1; i <= t->nx; i++)
        for (int j = 1; j <= t->ny; j++) {
            double expected = *at(&whole, t->x0 + i, t->y0 + j);
            equal = equal && fabs(*at(t, i, j) - expected) <= 1e-12 * fabs(expected);
        }
    free_tile(&whole);
    return equal;
}

static bool run(MPI_Comm grid, const int points[2], const char *name,
                void (*solve)(const struct tile *, const struct halo *))
{
    int rank, dims[2], periodic[2], coords[2];
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_get(grid, 2, dims, periodic, coords);
    struct tile t = make_tile(points, dims, coords);
    struct halo halo = make_halo(grid, &t);

    MPI_Barrier(grid);
    double start = MPI_Wtime();
    solve(&t, &halo);
    double seconds = MPI_Wtime() - start, slowest;
    MPI_Allreduce(&seconds, &slowest, 1, MPI_DOUBLE, MPI_MAX, grid);

    int equal = equals_serial(&t, points);
    MPI_Allreduce(MPI_IN_PLACE, &equal, 1, MPI_INT, MPI_LAND, grid);
    if (rank == 0) {
        printf("%s: %d steps took %.1f us\n", name, STEPS, slowest * 1e6);
        printf("%s: %d x %d points on %d x %d ranks, %s the serial result\n", name, points[X],
               points[Y], dims[X], dims[Y], equal ? "equal to" : "DIFFERENT from");
    }
    MPI_Type_free(&halo.xghost);
    MPI_Type_free(&halo.yghost);
    free_tile(&t);
    return equal;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int scale = argc > 1 ? atoi(argv[1]) : 4, dims[2] = {0, 0};
    MPI_Dims_create(size, 2, dims);
    if (scale < 1 || scale > 100 || 18 * scale < dims[X] || 10 * scale < dims[Y]) {
        if (rank == 0)
            fprintf(stderr, "give a scale of 1 to 100 that leaves every rank a point\n");
        MPI_Finalize();
        return 1;
    }

    const int points[2] = {18 * scale, 10 * scale}, periodic[2] = {0, 0};
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periodic, 1 /* MPI may renumber */, &grid);
    bool equal = run(grid, points, "5-point", solve_blocking);
    MPI_Comm_free(&grid);

    MPI_Finalize();
    return equal ? 0 : 1;
}
