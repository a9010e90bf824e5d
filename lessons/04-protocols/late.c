#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { DELAY = 100 }; /* microseconds */

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int kib = argc > 1 ? atoi(argv[1]) : 8, late_rank = argc > 2 ? atoi(argv[2]) : 1;
    char *data = calloc(kib, 1024);

    if (rank == late_rank)
        compute(DELAY);
    if (rank == 0) {
        double start = MPI_Wtime();
        MPI_Send(data, kib * 1024, MPI_CHAR, 1, 9, MPI_COMM_WORLD);
        double took = (MPI_Wtime() - start) * 1e6;
        printf("MPI_Send took %.1f us: %s\n", took, took < DELAY / 2.0 ? "short" : "long");
    } else if (rank == 1) {
        MPI_Recv(data, kib * 1024, MPI_CHAR, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    free(data);

    MPI_Finalize();
    return 0;
}
