/* With nowait, another thread may be in the second single block at the same time.
 * ranks: 2
 * verdict: lifecycle|collective-mismatch
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    int size, own;
#pragma omp parallel num_threads(2)
    {
#pragma omp single nowait
        MPI_Comm_size(MPI_COMM_WORLD, &size);
#pragma omp single
        MPI_Comm_rank(MPI_COMM_WORLD, &own); /* <- here */
    }
    MPI_Finalize();
}
