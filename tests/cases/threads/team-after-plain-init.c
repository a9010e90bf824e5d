/* MPI_Init promises one thread.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 * says: MPI_Init_thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int total = 0;
#pragma omp parallel num_threads(2) reduction(+ : total) /* <- here */
    total++;
    MPI_Finalize();
}
