#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    int error = number * (3 * rank + 1), total, steps = 0;
    do {
        error /= 2;
        steps++;
        MPI_Allreduce(&error, &total, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    } while (error > 0);

    if (rank == 0) {
        MPI_Allreduce(MPI_IN_PLACE, &steps, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        printf("total error %d after %d steps on all ranks together\n", total, steps);
    }

    MPI_Finalize();
    return 0;
}
