/* Heat spreads along a rod. A rank owns cells 1 to N; cells 0 and N + 1 are ghosts. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 12000, STEPS = 4 };

static double now[N + 2], next[N + 2];

static void relax(int first, int last)
{
    for (int i = first; i <= last; i++)
        next[i] = (now[i - 1] + now[i] + now[i + 1]) / 3;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int heat = argc > 1 ? atoi(argv[1]) : 100;

    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    now[1] = now[N] = heat * (rank + 1);

    for (int step = 0; step < STEPS; step++) {
        MPI_Request requests[4];
        MPI_Irecv(&now[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&now[N + 1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Isend(&now[1], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
        MPI_Isend(&now[N], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[3]);
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        relax(1, N);
        memcpy(&now[1], &next[1], N * sizeof(double));
    }
    printf("rank %d: %.3f %.3f ... %.3f %.3f\n", rank, now[1], now[2], now[N - 1], now[N]);

    MPI_Finalize();
    return 0;
}
