#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0) {
        int two[2] = {10, 20};
        MPI_Send(two, 2, MPI_INT, 1, 9, MPI_COMM_WORLD);
    } else if (rank == 1) {
        int five[5] = {0};
        MPI_Recv(five, 5, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("rank 1 has %d %d %d %d %d\n", five[0], five[1], five[2], five[3], five[4]);
    }

    MPI_Finalize();
    return 0;
}
