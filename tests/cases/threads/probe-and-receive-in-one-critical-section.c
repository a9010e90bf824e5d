/* No other thread can come between the probe and the receive.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: items=3
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int items = 0;
    if (rank == 0) {
        int data[2] = {1, 2};
        MPI_Send(data, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        MPI_Send(data, 2, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
#pragma omp parallel num_threads(2)
#pragma omp critical
        {
            MPI_Status status;
            int count, data[2];
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_INT, &count);
            MPI_Recv(data, count, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            items += count;
        }
        printf("items=%d\n", items);
    }
    MPI_Finalize();
}
