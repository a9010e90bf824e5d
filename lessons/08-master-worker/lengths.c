#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int list[4] = {10, 20, 30, 40};
    if (rank == 0) {
        MPI_Recv(list, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("the list starts with %d %d\n", list[0], list[1]);
    } else if (rank == 1) {
        MPI_Send(list, 4, MPI_INT, 0, 9, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
