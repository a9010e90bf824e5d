/* A condition forgets a signal that nobody waits for.
 * ranks: 2
 * verdict: deadlock
 * flags: -pthread
 * says: condition
 */
#include <mpi.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ready = PTHREAD_COND_INITIALIZER;

static void *await(void *unused)
{
    pthread_mutex_lock(&mutex);
    pthread_cond_wait(&ready, &mutex); /* <- here */
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    pthread_t helper;
    pthread_create(&helper, NULL, await, NULL);
    pthread_cond_signal(&ready);
    pthread_join(helper, NULL);
    MPI_Finalize();
}
