/* Only some threads reach a barrier.
 * ranks: 2
 * verdict: deadlock
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2) /* <- here */
    if (omp_get_thread_num()) {
#pragma omp barrier /* <- here */
    }
    MPI_Finalize();
}
