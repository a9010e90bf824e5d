/* An ordered block keeps the calls apart, and the messages in order.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: last=7
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int got[8] = {0};
#pragma omp parallel for ordered schedule(dynamic) num_threads(3)
    for (int i = 0; i < 8; i++) {
#pragma omp ordered
        {
            if (rank == 0)
                MPI_Send(&i, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
            else
                MPI_Recv(&got[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
    if (rank == 1)
        printf("last=%d\n", got[7]);
    MPI_Finalize();
}
