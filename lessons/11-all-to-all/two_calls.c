#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int factor = rank == 0 ? 10 : 0, mine = rank + 1, sum;
    if (rank == 0) {
        MPI_Bcast(&factor, 1, MPI_INT, 0, MPI_COMM_WORLD);
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    } else {
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        MPI_Bcast(&factor, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    printf("rank %d: %d\n", rank, factor * sum);

    MPI_Finalize();
    return 0;
}
