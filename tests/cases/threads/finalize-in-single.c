/* Any thread may take a single block, but only the main one may end MPI.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#pragma omp parallel num_threads(2)
    {
#pragma omp barrier
#pragma omp single
        MPI_Finalize(); /* <- here */
    }
}
