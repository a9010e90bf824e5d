/* Critical sections of different names do not exclude each other.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 * says: SERIALIZED
 */
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
#pragma omp parallel num_threads(2)
    {
        int size;
        if (omp_get_thread_num() == 0) {
#pragma omp critical(first)
            MPI_Comm_size(MPI_COMM_WORLD, &size);
        } else {
#pragma omp critical(second)
            MPI_Comm_size(MPI_COMM_WORLD, &size); /* <- here */
        }
    }
    MPI_Finalize();
}
