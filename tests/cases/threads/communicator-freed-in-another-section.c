/* One section frees the communicator that the other sends on.
 * ranks: 2
 * verdict: invalid-argument|collective-mismatch
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm pair;
    int out = 0, in;
    MPI_Comm_dup(MPI_COMM_WORLD, &pair);
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        MPI_Comm_free(&pair); /* <- here */
#pragma omp section
        MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, pair, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Finalize();
}
