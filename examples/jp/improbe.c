/* The nonblocking forms of mprobe.c. MPI_Improbe returns a flag, not a request, and is repeated
 * until it finds a message. MPI_Imrecv returns a request, and the status comes from completing
 * that.
 *
 * mprobe.c の非閉塞版。MPI_Improbe は request ではなく flag を返すので、メッセージが
 * 見つかるまで繰り返す。MPI_Imrecv は request を返し、status はその完了時に得られる。
 *
 * ranks: 2
 * verdict: ok
 * prints: a thread probed 3 ints and received 3
 * cflags: -pthread
 */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static void *receive_one(void *unused)
{
    MPI_Message message;
    MPI_Status status;
    int found, probed, received, *rbuf;
    do
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &message, &status);
    while (!found);
    MPI_Get_count(&status, MPI_INT, &probed);
    MPI_Alloc_mem(probed * sizeof(int), MPI_INFO_NULL, &rbuf); /* The pointer's address. */

    MPI_Request request;
    MPI_Imrecv(rbuf, probed, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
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
        if (pthread_create(&other, NULL, receive_one, NULL) != 0)
            MPI_Abort(MPI_COMM_WORLD, 1);
        receive_one(NULL);
        pthread_join(other, NULL);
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
