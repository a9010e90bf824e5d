/* Two tasks make collective calls on one communicator.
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
    int one = 0, other = 0;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task
        MPI_Bcast(&one, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
#pragma omp task
        MPI_Bcast(&other, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
