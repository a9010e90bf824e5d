/* Each thread may get one of the two locks.
 * ranks: 2
 * verdict: deadlock
 * flags: -pthread
 * says: same order
 */
#include <mpi.h>
#include <pthread.h>

static pthread_mutex_t left = PTHREAD_MUTEX_INITIALIZER, right = PTHREAD_MUTEX_INITIALIZER;

static void *take_both(void *unused)
{
    pthread_mutex_lock(&right);
    pthread_mutex_lock(&left); /* <- here */
    pthread_mutex_unlock(&left);
    pthread_mutex_unlock(&right);
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    pthread_t helper;
    pthread_create(&helper, NULL, take_both, NULL);
    pthread_mutex_lock(&left);
    pthread_mutex_lock(&right);
    pthread_mutex_unlock(&right);
    pthread_mutex_unlock(&left);
    pthread_join(helper, NULL);
    MPI_Finalize();
}
