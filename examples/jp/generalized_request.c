/* A generalized request lets MPI_Wait wait for an operation of our own. MPI does not drive it.
 * Here a thread does the work and then calls MPI_Grequest_complete.
 *
 * generalized request を使うと、ユーザ独自の非閉塞処理を MPI_Wait で待てる。MPI がその処理を
 * 進めてくれるわけではない。この例では別のスレッドが処理を行い、終わったら
 * MPI_Grequest_complete を呼ぶ。
 *
 * ranks: 1
 * verdict: ok
 * prints: 100 terms add up to 5050
 * cflags: -pthread
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

struct job {
    MPI_Request request;
    int terms, sum;
};

static void *add_up(void *state)
{
    struct job *job = state;
    for (int i = 1; i <= job->terms; i++)
        job->sum += i;
    MPI_Grequest_complete(job->request);
    return NULL;
}

static int fill_status(void *state, MPI_Status *status)
{
    const struct job *job = state;
    status->MPI_SOURCE = status->MPI_TAG = MPI_UNDEFINED;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, job->terms);
}

static int free_nothing(void *state)
{
    (void)state;
    return MPI_SUCCESS;
}

static int ignore_cancel(void *state, int complete)
{
    (void)state, (void)complete;
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    if (provided < MPI_THREAD_MULTIPLE) {
        fprintf(stderr, "this needs MPI_THREAD_MULTIPLE\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    struct job job = {.terms = 100};
    MPI_Request request;
    MPI_Grequest_start(fill_status, free_nothing, ignore_cancel, &job, &request);
    job.request = request; /* A copy for the thread, since MPI_Wait changes ours. */
    pthread_t thread;
    if (pthread_create(&thread, NULL, add_up, &job) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);

    MPI_Status status;
    int terms;
    MPI_Wait(&request, &status);
    MPI_Get_count(&status, MPI_INT, &terms);
    printf("%d terms add up to %d\n", terms, job.sum);
    pthread_join(thread, NULL);

    MPI_Finalize();
    return 0;
}
