/* Many events for each turn that a rank gets: batches of messages to its two neighbours on a ring,
 * and a reduction after each batch.  Arguments: batches, messages to a neighbour in a batch. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int batches = atoi(argv[1]), count = 2 * atoi(argv[2]);
    const int neighbours[] = {(rank + size - 1) % size, (rank + 1) % size};
    int *received = calloc((size_t)count, sizeof *received);
    MPI_Request *requests = calloc(2 * (size_t)count, sizeof *requests);

    long total = 0;
    for (int batch = 0; batch < batches; batch++) {
        for (int i = 0; i < count; i++)
            MPI_Irecv(&received[i], 1, MPI_INT, neighbours[i % 2], i / 2, MPI_COMM_WORLD,
                      &requests[i]);
        for (int i = 0; i < count; i++)
            MPI_Isend(&rank, 1, MPI_INT, neighbours[i % 2], i / 2, MPI_COMM_WORLD,
                      &requests[count + i]);
        MPI_Waitall(2 * count, requests, MPI_STATUSES_IGNORE);

        long part = 0, sum = 0;
        for (int i = 0; i < count; i++)
            part += received[i];
        MPI_Reduce(&part, &sum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
        total += sum;
    }
    MPI_Bcast(&total, 1, MPI_LONG, 0, MPI_COMM_WORLD);
    if (rank == size - 1)
        printf("result=%ld\n", total);
    free(received);
    free(requests);
    MPI_Finalize();
    return 0;
}
