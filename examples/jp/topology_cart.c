/* A Cartesian topology arranges the ranks in a grid and finds their neighbours. This one wraps
 * round in x; beyond the ends in y lies MPI_PROC_NULL, printed as -1. MPI_Dims_create makes the
 * sides as equal as it can: 3 x 2 for 6 ranks, 3 x 3 for 9.
 *
 * カーテシアントポロジはプロセスを格子状に並べ、隣接プロセスを求める。この例では x 方向が
 * 周期境界で、y 方向の端の外側は MPI_PROC_NULL（表示は -1）になる。MPI_Dims_create は
 * 各辺をできるだけ等しくする。6 プロセスなら 3 x 2、9 プロセスなら 3 x 3 である。
 *
 * ranks: 6
 * verdict: ok
 * prints: rank 0 at (0, 0): west 4, east 2, south -1, north 1; its row adds up to 6
 */
#include <mpi.h>
#include <stdio.h>

enum { X, Y };

static int printable(int rank)
{
    return rank == MPI_PROC_NULL ? -1 : rank; /* Its value differs between libraries. */
}

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int dims[2] = {0, 0}, periodic[2] = {1, 0}; /* A side of 0 is for MPI to choose. */
    MPI_Comm grid, row;
    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periodic, 1 /* MPI may renumber */, &grid);

    int rank, coords[2], west, east, south, north, sum;
    MPI_Comm_rank(grid, &rank); /* So this need not be the rank in the world. */
    MPI_Cart_coords(grid, rank, 2, coords);
    MPI_Cart_shift(grid, X, 1, &west, &east);
    MPI_Cart_shift(grid, Y, 1, &south, &north);
    MPI_Cart_sub(grid, (int[]){1, 0} /* keep x, drop y */, &row);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, row);

    if (rank == 0)
        printf("the grid is %d x %d\n", dims[X], dims[Y]);
    printf("rank %d at (%d, %d): west %d, east %d, south %d, north %d; its row adds up to %d\n",
           rank, coords[X], coords[Y], west, east, printable(south), printable(north), sum);

    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);

    MPI_Finalize();
    return 0;
}
