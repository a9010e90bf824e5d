/* The barrier at the end of each single block keeps the calls apart.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=3
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int value = rank + 1, sum = 0;
#pragma omp parallel num_threads(3)
    {
#pragma omp single
        MPI_Barrier(MPI_COMM_WORLD);
#pragma omp single
        MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    printf("sum=%d\n", sum);
    MPI_Finalize();
}
