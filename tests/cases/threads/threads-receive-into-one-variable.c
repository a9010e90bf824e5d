/* The buffer should have been private.
 * ranks: 2
 * verdict: buffer-in-use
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
    int in;
#pragma omp parallel num_threads(2)
    {
        int out = omp_get_thread_num();
        if (rank == 0)
            MPI_Send(&out, 1, MPI_INT, 1, out, MPI_COMM_WORLD);
        else
            MPI_Recv(&in, 1, MPI_INT, 0, out, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Finalize();
}
