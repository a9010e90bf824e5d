/* Every rank gets two messages of unknown length, and receives each on a thread of its own. */
#define _POSIX_C_SOURCE 200809L
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, left;
static pthread_barrier_t both_probed;

static void *receive_one(void *unused)
{
    int count;
    MPI_Status status;
    MPI_Probe(left, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    int *values = malloc(count * sizeof *values);
    pthread_barrier_wait(&both_probed); /* Keep this: it forces the unlucky order. */
    MPI_Recv(values, count, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("rank %d got %d values, up to %d\n", rank, count, values[count - 1]);
    free(values);
    return unused;
}

int main(int argc, char **argv)
{
    int size, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (provided < MPI_THREAD_MULTIPLE)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 100, right = (rank + 1) % size;
    left = (rank + size - 1) % size;

    int values[5];
    for (int i = 0; i < 5; i++)
        values[i] = base + 10 * rank + i;
    MPI_Request requests[2];
    MPI_Isend(values, 2, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(values, 5, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[1]);

    pthread_t other;
    pthread_barrier_init(&both_probed, NULL, 2);
    if (pthread_create(&other, NULL, receive_one, NULL) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    receive_one(NULL);
    pthread_join(other, NULL);
    pthread_barrier_destroy(&both_probed);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    MPI_Finalize();
    return 0;
}
