/* The main thread makes the task, but any thread may run it.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 * says: FUNNELED
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int value = rank;
#pragma omp parallel num_threads(2)
#pragma omp master
    {
#pragma omp task
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
#pragma omp taskwait
    }
    MPI_Finalize();
}
