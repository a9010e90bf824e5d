/* One step of a solver on two ranks, first without overlap and then with it. */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdio.h>
#include <time.h>

/* Stands for a computation of that length. */
static void work(double milliseconds)
{
    long long ns = (long long)(milliseconds * 1e6);
    nanosleep(&(struct timespec){.tv_sec = ns / 1000000000, .tv_nsec = ns % 1000000000}, NULL);
}

enum { BYTES = 250000 };

static char edge[BYTES], ghost[BYTES];

static void step(int rank, int overlap)
{
    MPI_Request requests[2];
    MPI_Irecv(ghost, BYTES, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(edge, BYTES, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    if (overlap)
        work(5); /* the interior */
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    if (!overlap)
        work(5); /* the interior */
    work(1);     /* the fringe */
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int overlap = 0; overlap <= 1; overlap++) {
        double start = MPI_Wtime();
        step(rank, overlap);
        if (rank == 0)
            printf("%s overlap: %.0f ms\n", overlap ? "with" : "without",
                   (MPI_Wtime() - start) * 1e3);
    }

    MPI_Finalize();
    return 0;
}
