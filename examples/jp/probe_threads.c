/* MPI_Probe does not reserve the message. Two threads see the same one; one of them takes it,
 * and the other receives a message that it never probed. Had that been longer, the result would
 * be MPI_ERR_TRUNCATE. Each call is legal, but the logic is wrong: mprobe.c is the cure.
 *
 * MPI_Probe はメッセージを予約しない。2 つのスレッドが同じメッセージを見て一方がそれを
 * 受信すると、他方は別のメッセージを受信してしまう。そちらの方が長ければ
 * MPI_ERR_TRUNCATE になる。個々の呼出しは規格どおりだが、プログラムとしては誤りである。対策は
 * mprobe.c を参照。
 *
 * ranks: 2
 * verdict: ok
 * prints: a thread probed 5 ints and received 3
 * cflags: -pthread
 * check: race
 */
#define _POSIX_C_SOURCE 200809L /* for pthread_barrier_t */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

static pthread_barrier_t both_probed;

static void *receive_one(void *unused)
{
    MPI_Status status;
    int probed, received, *rbuf;
    MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_INT, &probed);
    MPI_Alloc_mem(probed * sizeof(int), MPI_INFO_NULL, &rbuf);
    /* Forces the unlucky order, which otherwise comes only now and then. */
    pthread_barrier_wait(&both_probed);
    MPI_Recv(rbuf, probed, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD, &status);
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
