#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LOW_TAG = 1, HIGH_TAG = 2 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    int low = 0, high = 0;
    if (rank == 0) {
        for (int other = 1; other < size; other++) {
            MPI_Recv(&high, 1, MPI_INT, other, HIGH_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Recv(&low, 1, MPI_INT, other, LOW_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            printf("rank %d: from %d to %d\n", other, low, high);
        }
    } else {
        low = number * rank;
        high = low + 10;
        MPI_Send(&low, 1, MPI_INT, 0, LOW_TAG, MPI_COMM_WORLD);
        MPI_Send(&high, 1, MPI_INT, 0, HIGH_TAG, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
