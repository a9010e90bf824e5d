/* Only a sleep puts the other thread's call after MPI_Init_thread.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>
#include <unistd.h>

static int rank;

int main(int argc, char **argv)
{
#pragma omp parallel num_threads(2)
    {
        int provided;
        if (omp_get_thread_num() == 0) {
            MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
        } else {
            sleep(1);
            MPI_Comm_rank(MPI_COMM_WORLD, &rank); /* <- here */
        }
    }
    MPI_Finalize();
}
