#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = 0;
    if (rank == 0) {
        number = argc > 1 ? atoi(argv[1]) : 42;
        /* TODO: send number to every other rank. */
    } else {
        /* TODO: receive number from rank 0. */
    }
    printf("rank %d of %d knows %d\n", rank, size, number);

    MPI_Finalize();
    return 0;
}
