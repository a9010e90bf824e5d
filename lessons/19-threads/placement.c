/* In each step every rank updates its share of a table, and then gets all the other shares. */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

enum { CELLS = 1 << 16, STEPS = 5 };
static double table[CELLS], share[CELLS];

int main(int argc, char **argv)
{
    int rank, size, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int count = CELLS / size, first = rank * count;
    for (int step = 0; step < STEPS; step++) {
#pragma omp parallel for
        for (int i = 0; i < count; i++)
            share[i] = (table[first + i] + table[CELLS - 1 - first - i]) / 2 + 1;
        MPI_Allgather(share, count, MPI_DOUBLE, table, count, MPI_DOUBLE, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%d ranks, threads in each: %d\n", size, omp_get_max_threads());
    MPI_Finalize();
    return 0;
}
