/* MPI_Barrier is for ranks, and not for threads.
 * ranks: 2
 * verdict: collective-mismatch
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
#pragma omp parallel num_threads(2)
    MPI_Barrier(MPI_COMM_WORLD); /* <- here */
    MPI_Finalize();
}
