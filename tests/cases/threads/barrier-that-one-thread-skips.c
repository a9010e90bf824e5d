/* The helper ends without reaching the barrier.
 * ranks: 2
 * verdict: deadlock
 * flags: -pthread
 * says: barrier
 */
#include <mpi.h>
#include <pthread.h>

static pthread_barrier_t barrier;

static void *skip(void *unused)
{
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    pthread_t helper;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&helper, NULL, skip, NULL);
    pthread_barrier_wait(&barrier); /* <- here */
    pthread_join(helper, NULL);
    MPI_Finalize();
}
