/* Workers hand their results to the main thread through a condition.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: sum=45
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t filled = PTHREAD_COND_INITIALIZER;
static int *queue[10], made, taken;

static void *work(void *first)
{
    for (long i = (long)first; i < 10; i += 2) {
        int *item = malloc(sizeof *item);
        *item = (int)i;
        pthread_mutex_lock(&mutex);
        queue[made++] = item;
        pthread_cond_signal(&filled);
        pthread_mutex_unlock(&mutex);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_t workers[2];
    int sum = 0, in;
    for (long i = 0; i < 2; i++)
        pthread_create(&workers[i], NULL, work, (void *)i);
    while (taken < 10) {
        pthread_mutex_lock(&mutex);
        while (taken == made)
            pthread_cond_wait(&filled, &mutex);
        int *item = queue[taken++];
        pthread_mutex_unlock(&mutex);
        MPI_Sendrecv(item, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        free(item);
        sum += in;
    }
    for (int i = 0; i < 2; i++)
        pthread_join(workers[i], NULL);
    printf("sum=%d\n", sum);
    MPI_Finalize();
}
