/* A critical section does not make a thread the main one.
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
#pragma omp parallel num_threads(2)
    {
        int out = 1, in;
#pragma omp critical
        MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Finalize();
}
