/* An atomic flag and a volatile one hand the buffer back and forth.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: got=7
 */
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static int rank;

static atomic_int received;
static volatile int doubled;
static int value;

static void *work(void *unused)
{
    while (!atomic_load(&received))
        continue;
    value = 2 * value + 1;
    doubled = 1;
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_t helper;
    int in, three = 3;
    pthread_create(&helper, NULL, work, NULL);
    MPI_Sendrecv(&three, 1, MPI_INT, 1 - rank, 0, &value, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    atomic_store(&received, 1);
    while (!doubled)
        continue;
    MPI_Sendrecv(&value, 1, MPI_INT, 1 - rank, 1, &in, 1, MPI_INT, 1 - rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    pthread_join(helper, NULL);
    printf("got=%d\n", in);
    MPI_Finalize();
}
