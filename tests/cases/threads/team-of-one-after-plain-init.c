/* A region that has one thread keeps the promise of MPI_Init.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: total=1
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int total = 0;
#pragma omp parallel num_threads(1) reduction(+ : total)
    total++;
    printf("total=%d\n", total);
    MPI_Finalize();
}
