/* A problem of fixed size, with a serial part and a parallel part. */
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

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double start = MPI_Wtime();
    if (rank == 0)
        work(10);
    MPI_Barrier(MPI_COMM_WORLD);
    work(80.0 / size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("it took %.0f ms\n", (MPI_Wtime() - start) * 1e3);

    MPI_Finalize();
    return 0;
}
