/* The order of the threads' messages does not matter to a sum.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=3
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sum = 0;
#pragma omp parallel num_threads(3) reduction(+ : sum)
    {
        int own = omp_get_thread_num();
        if (rank == 0)
            MPI_Send(&own, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(&own, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        sum += own;
    }
    printf("sum=%d\n", sum);
    MPI_Finalize();
}
