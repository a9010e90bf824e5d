/* With a thread for each, a blocking send and a blocking receive need no order.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: got=
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int in = -1;
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        MPI_Ssend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
#pragma omp section
        MPI_Recv(&in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    printf("got=%d\n", in);
    MPI_Finalize();
}
