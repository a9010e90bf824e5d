#include <mpi.h>
#include <stdio.h>

static int large[1000] = {11}, small[1] = {22};
static int first[1000], second[1000];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0) {
        MPI_Send(large, 1000, MPI_INT, 1, 9, MPI_COMM_WORLD);
        MPI_Send(small, 1, MPI_INT, 1, 9, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(first, 1000, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(second, 1000, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("first[0] is %d, second[0] is %d\n", first[0], second[0]);
    }

    MPI_Finalize();
    return 0;
}
