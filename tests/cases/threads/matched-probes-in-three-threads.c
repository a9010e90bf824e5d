/* A matching probe keeps its message for one thread.
 * ranks: 3
 * verdict: ok
 * flags: -fopenmp
 * prints: items=6
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int items = 0, data[3] = {0};
    if (rank > 0) {
        for (int count = rank; count <= 3; count += 2)
            MPI_Send(data, count, MPI_INT, 0, count, MPI_COMM_WORLD);
    } else {
#pragma omp parallel num_threads(3) reduction(+ : items)
        {
            MPI_Message message;
            MPI_Status status;
            int count;
            MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
            MPI_Get_count(&status, MPI_INT, &count);
            int *room = malloc(count * sizeof *room);
            MPI_Mrecv(room, count, MPI_INT, &message, MPI_STATUS_IGNORE);
            free(room);
            items += count;
        }
        printf("items=%d\n", items);
    }
    MPI_Finalize();
}
