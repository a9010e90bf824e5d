/* In another order of the threads, the long message meets the short receive.
 * ranks: 2
 * verdict: truncation
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int data[2][8] = {{0}};
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num();
        if (rank == 0)
            MPI_Send(data[own], own ? 8 : 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(data[own], own ? 8 : 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Finalize();
}
