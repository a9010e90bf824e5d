/* Any thread may take a single block, but only the main one may call MPI.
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
    {
#pragma omp single
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
