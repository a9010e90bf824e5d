/* MPI_Mprobe takes the message out of the queue and returns a handle to it, which MPI_Mrecv
 * receives. No other thread can get in between. Compare probe_threads.c.
 *
 * MPI_Mprobe はメッセージをキューから取り出してそのハンドルを返し、MPI_Mrecv がそれを受信する。
 * 他のスレッドがデータを取り違えることはない。probe_threads.c と比べてみよう。
 *
 * ranks: 2
 * verdict: ok
 * prints: a thread probed 3 ints and received 3
 * cflags: -pthread
 */
#define _POSIX_C_SOURCE 200809L /* for pthread_barrier_t */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static pthread_barrier_t both_probed;

static void *receive_one(void *unused)
{
    MPI_Message message;
    MPI_Status status;
    int probed, received, *rbuf;
    MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &message, &status);
    MPI_Get_count(&status, MPI_INT, &probed);
    MPI_Alloc_mem(probed * sizeof(int), MPI_INFO_NULL, &rbuf); /* The pointer's address. */
    /* Forces the order that goes wrong with MPI_Probe. A real program needs no barrier. */
    pthread_barrier_wait(&both_probed);
    MPI_Mrecv(rbuf, probed, MPI_INT, &message, &status);
    MPI_Get_count(&status, MPI_INT, &received);
    printf("a thread probed %d ints and received %d\n", probed, received);
    MPI_Free_mem(rbuf);
    return unused;
}

int main(int argc, char **argv)
{
    int rank, size, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2 || provided < MPI_THREAD_MULTIPLE) {
        fprintf(stderr, "this needs 2 ranks and MPI_THREAD_MULTIPLE\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    if (rank == 0) {
        pthread_t other;
        pthread_barrier_init(&both_probed, NULL, 2);
        if (pthread_create(&other, NULL, receive_one, NULL) != 0)
            MPI_Abort(MPI_COMM_WORLD, 1);
        receive_one(NULL);
        pthread_join(other, NULL);
        pthread_barrier_destroy(&both_probed);
    } else if (rank == 1) {
        const int sbuf[5] = {0};
        MPI_Request requests[2];
        MPI_Isend(sbuf, 5, MPI_INT, 0, 9, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(sbuf, 3, MPI_INT, 0, 9, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }

    MPI_Finalize();
    return 0;
}
