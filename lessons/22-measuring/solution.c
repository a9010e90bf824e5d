/* Times a phase in which the ranks have unequal work. */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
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
    int unit = argc > 1 ? atoi(argv[1]) : 10;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    work((rank + 1) * unit);
    double seconds = MPI_Wtime() - start;

    double longest, total;
    MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    MPI_Reduce(&seconds, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the phase took %.0f ms, and %.0f ms of work\n", longest * 1e3, total * 1e3);

    MPI_Finalize();
    return 0;
}
