/* The main thread starts and ends MPI inside the region, between barriers.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: size=2
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
#pragma omp parallel num_threads(2)
    {
        int provided, size;
#pragma omp master
        MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#pragma omp barrier
        MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma omp barrier
#pragma omp master
        {
            MPI_Comm_rank(MPI_COMM_WORLD, &rank);
            printf("size=%d\n", size);
            MPI_Finalize();
        }
    }
}
