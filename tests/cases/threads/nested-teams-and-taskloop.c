/* Nested regions, a taskloop and a task group all end before the reduction.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=9900
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    long parts[100], sum = 0, all;
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
#pragma omp atomic
    sum += 0;
#pragma omp parallel num_threads(4)
#pragma omp master
    {
#pragma omp taskloop grainsize(7)
        for (int i = 0; i < 100; i++)
            parts[i] = i;
        MPI_Allreduce(MPI_IN_PLACE, parts, 100, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    }
    for (int i = 0; i < 100; i++)
        sum += parts[i];
    MPI_Allreduce(&sum, &all, 1, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
    printf("sum=%ld\n", all);
    MPI_Finalize();
}
