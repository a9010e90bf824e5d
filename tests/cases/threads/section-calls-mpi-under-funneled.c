/* Any thread may take the first section, but only the main one may call MPI.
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
    int value = rank, other = 0;
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        MPI_Bcast(&value, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
#pragma omp section
        other++;
    }
    MPI_Finalize();
}
