/* Completing the request orders the helper's work before the wait's return.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: got=9
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static MPI_Request request;
static int result;

static int query(void *state, MPI_Status *status)
{
    (void)state;
    return MPI_Status_set_cancelled(status, 0);
}

static int release(void *state)
{
    (void)state;
    return MPI_SUCCESS;
}

static int cancel(void *state, int is_complete)
{
    (void)state, (void)is_complete;
    return MPI_SUCCESS;
}

static void *work(void *unused)
{
    result = 9;
    MPI_Grequest_complete(request);
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    pthread_t helper;
    MPI_Grequest_start(query, release, cancel, NULL, &request);
    pthread_create(&helper, NULL, work, NULL);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Bcast(&result, 1, MPI_INT, 0, MPI_COMM_WORLD);
    pthread_join(helper, NULL);
    printf("got=%d\n", result);
    MPI_Finalize();
}
