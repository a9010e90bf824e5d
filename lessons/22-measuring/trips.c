/* Makes round trips between two ranks. The arguments are how many, and the bytes in a message. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int trips = argc > 1 ? atoi(argv[1]) : 1, bytes = argc > 2 ? atoi(argv[2]) : 8;
    char *buf = calloc(bytes, 1);

    double start = MPI_Wtime();
    for (int i = 0; i < trips && rank < 2; i++) {
        if (rank == 0)
            MPI_Send(buf, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(buf, bytes, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(buf, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%d x %d bytes: %.1f us\n", trips, bytes, (MPI_Wtime() - start) * 1e6);

    free(buf);

    MPI_Finalize();
    return 0;
}
