/* One section writes the buffer that another is sending.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int out = 1, in;
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        {
            MPI_Request request;
            MPI_Isend(&out, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
            MPI_Recv(&in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        }
#pragma omp section
        out = 2; /* <- here */
    }
    MPI_Finalize();
}
