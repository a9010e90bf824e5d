/* If both ranks' receivers get the lock first, neither sender can.
 * ranks: 2
 * verdict: deadlock
 * flags: -fopenmp
 * says: holds a lock
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int out = 0, in;
    MPI_Request request;
#pragma omp parallel num_threads(2)
#pragma omp critical
    {
        if (omp_get_thread_num() == 0)
            MPI_Isend(&out, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
        else
            MPI_Recv(&in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Finalize();
}
