/* A time limit does not run out while a sibling's receive can still be matched.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: in time
 */
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static int rank;

static sem_t arrived;

static void *receive(void *value)
{
    MPI_Recv(value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    sem_post(&arrived);
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_t helper;
    int value;
    struct timespec limit;
    sem_init(&arrived, 0, 0);
    pthread_create(&helper, NULL, receive, &value);
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += 5;
    if (sem_timedwait(&arrived, &limit) != 0)
        abort();
    printf("in time %d\n", value);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    pthread_join(helper, NULL);
    MPI_Finalize();
}
