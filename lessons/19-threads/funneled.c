/* A second thread calls MPI while the main thread waits for it. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static void *meet(void *unused)
{
    MPI_Barrier(MPI_COMM_WORLD);
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);

    pthread_t thread;
    if (pthread_create(&thread, NULL, meet, NULL) != 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    pthread_join(thread, NULL);

    MPI_Finalize();
    return 0;
}
