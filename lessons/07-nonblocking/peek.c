#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int value = rank == 0 ? 100 : -1;
    if (rank == 0) {
        MPI_Send(&value, 1, MPI_INT, 1, 9, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 0, 9, MPI_COMM_WORLD, &request);
        printf("before the wait: %d\n", value);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("after the wait: %d\n", value);
    }

    MPI_Finalize();
    return 0;
}
