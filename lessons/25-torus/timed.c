/* Times one MPI_Allreduce of as many doubles as the argument says. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int count = argc > 1 ? atoi(argv[1]) : 1;
    double *mine = calloc(count, sizeof(double)), *sum = calloc(count, sizeof(double));
    mine[0] = 1;

    double start = MPI_Wtime();
    MPI_Allreduce(mine, sum, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double took = MPI_Wtime() - start, longest;

    MPI_Reduce(&took, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.0f of %d ranks were added up in %.1f us\n", sum[0], size, longest * 1e6);

    free(mine);
    free(sum);

    MPI_Finalize();
    return 0;
}
