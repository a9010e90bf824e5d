/* A private variable does not start with the value of the original.
 * ranks: 2
 * verdict: uninitialized
 * flags: -fopenmp
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int value = 5, sum = 0;
#pragma omp parallel num_threads(2) private(value) /* <- here */
#pragma omp master
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* <- here */
    printf("sum=%d\n", sum);
    MPI_Finalize();
}
