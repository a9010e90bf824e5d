/* Each rank joins its receiver before it sends.
 * ranks: 2
 * verdict: deadlock
 * flags: -pthread
 * says: thread 1 to end
 */
#include <mpi.h>
#include <pthread.h>

static int rank;

static void *receive(void *value)
{
    MPI_Recv(value, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_t helper;
    int value;
    pthread_create(&helper, NULL, receive, &value);
    pthread_join(helper, NULL); /* <- here */
    MPI_Send(&rank, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
