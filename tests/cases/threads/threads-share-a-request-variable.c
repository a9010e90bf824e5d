/* The request should have been private.
 * ranks: 2
 * verdict: invalid-argument|leak|buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Request request;
    int data[2] = {0};
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num();
        if (rank == 0)
            MPI_Isend(&data[own], 1, MPI_INT, 1, own, MPI_COMM_WORLD, &request); /* <- here */
        else
            MPI_Irecv(&data[own], 1, MPI_INT, 0, own, MPI_COMM_WORLD, &request); /* <- here */
        MPI_Wait(&request, MPI_STATUS_IGNORE);                                   /* <- here */
    }
    MPI_Finalize();
}
