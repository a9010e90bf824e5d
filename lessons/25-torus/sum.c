/* One MPI_Allreduce of as many doubles as the argument says. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int count = argc > 1 ? atoi(argv[1]) : 1;
    double *mine = calloc(count, sizeof(double)), *sum = calloc(count, sizeof(double));

    MPI_Allreduce(mine, sum, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("added up %zu bytes from each rank\n", count * sizeof(double));

    free(mine);
    free(sum);

    MPI_Finalize();
    return 0;
}
