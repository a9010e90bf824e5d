/* Only one thread may complete a request.
 * ranks: 2
 * verdict: invalid-argument
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Request request;
    int value = 0;
    if (rank == 0)
        MPI_Isend(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &request);
    else
        MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
#pragma omp parallel num_threads(2)
    MPI_Wait(&request, MPI_STATUS_IGNORE); /* <- here */
    MPI_Finalize();
}
