/* Every rank of a 3-D torus passes one face to its next neighbour along each axis. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { AXES = 3, N = 20000 };

static int out[AXES][N], in[AXES][N];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 100;

    int dims[AXES] = {0, 0, 0}, periodic[AXES] = {1, 1, 1};
    MPI_Comm torus;
    MPI_Dims_create(size, AXES, dims);
    MPI_Cart_create(MPI_COMM_WORLD, AXES, dims, periodic, 0, &torus);

    for (int axis = 0; axis < AXES; axis++) {
        int source, dest;
        MPI_Cart_shift(torus, axis, 1, &source, &dest);
        out[axis][N - 1] = base + 10 * rank + axis;
        MPI_Sendrecv(out[axis], N, MPI_INT, dest, axis, in[axis], N, MPI_INT, source, axis, torus,
                     MPI_STATUS_IGNORE);
    }
    printf("rank %d got %d %d %d\n", rank, in[0][N - 1], in[1][N - 1], in[2][N - 1]);

    MPI_Comm_free(&torus);

    MPI_Finalize();
    return 0;
}
