/* One thread may cancel the receive that another waits for.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: cancelled=1
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static MPI_Request request;

static void *await(void *flag)
{
    MPI_Status status;
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, flag);
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    pthread_t helper;
    int value, flag;
    MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &request);
    pthread_create(&helper, NULL, await, &flag);
    sleep(1);
    MPI_Cancel(&request);
    pthread_join(helper, NULL);
    printf("cancelled=%d\n", flag);
    MPI_Finalize();
}
