/* The critical section keeps the calls apart, but each rank has its own order.
 * ranks: 2
 * verdict: collective-mismatch
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    int value = 0;
#pragma omp parallel num_threads(2)
#pragma omp critical
    {
        if (omp_get_thread_num() == 0)
            MPI_Barrier(MPI_COMM_WORLD); /* <- here */
        else
            MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
