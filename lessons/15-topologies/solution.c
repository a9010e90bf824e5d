/* Every value moves one place along the first axis of a grid. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 10;

    int dims[2] = {0, 0}, periodic[2] = {1, 0};
    MPI_Comm grid;
    MPI_Dims_create(size, 2, dims);
    MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periodic, 1, &grid);

    int coords[2];
    MPI_Comm_rank(grid, &rank);
    MPI_Cart_coords(grid, rank, 2, coords);

    int source = MPI_PROC_NULL, dest = MPI_PROC_NULL;
    MPI_Cart_shift(grid, 0, 1, &source, &dest);

    int value = base + 10 * coords[0] + coords[1];
    MPI_Sendrecv_replace(&value, 1, MPI_INT, dest, 0, source, 0, grid, MPI_STATUS_IGNORE);
    printf("(%d, %d) holds %d\n", coords[0], coords[1], value);

    MPI_Comm_free(&grid);

    MPI_Finalize();
    return 0;
}
