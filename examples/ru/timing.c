/* MPI_Wtime gives seconds from some moment in the past, which may differ between processes, so
 * only differences on one process mean anything. Start together, and take the longest time: the
 * job is done when its slowest process is.
 *
 * MPI_Wtime возвращает время в секундах от некоторого момента в прошлом. У разных процессов
 * этот момент может быть разным, поэтому смысл имеет лишь разность на одном процессе. Начинайте
 * замер вместе и берите наибольшее время: задача закончена, когда закончил самый медленный
 * процесс.
 *
 * ranks: 4
 * verdict: ok
 * prints: the job took
 */
#include <mpi.h>
#include <stdio.h>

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

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    compute(100 * (rank + 1));
    double mine = MPI_Wtime() - start, longest;

    MPI_Reduce(&mine, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    printf("rank %d took %.0f us\n", rank, mine * 1e6);
    if (rank == 0)
        printf("the job took %.0f us; the clock ticks every %g us\n", longest * 1e6,
               MPI_Wtick() * 1e6);

    MPI_Finalize();
    return 0;
}
