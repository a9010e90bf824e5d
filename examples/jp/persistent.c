/* Persistent requests are set up once and started many times. Completing one leaves it
 * inactive, ready for the next start, so it must be freed at the end.
 *
 * 持続通信では、一度作った request を何度も開始できる。完了しても request は消えずに
 * 再利用できる状態に戻るので、最後に解放する。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 0 step 2 received 102
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 100, STEPS = 3, TAG = 9 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int sbuf[N], rbuf[N];
    MPI_Request requests[2];
    /* What all send to the left arrives from the right, with the same tag. */
    MPI_Recv_init(rbuf, N, MPI_INT, right, TAG, MPI_COMM_WORLD, &requests[0]);
    MPI_Send_init(sbuf, N, MPI_INT, left, TAG, MPI_COMM_WORLD, &requests[1]);

    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < N; i++)
            sbuf[i] = 100 * rank + step;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        printf("rank %d step %d received %d\n", rank, step, rbuf[N - 1]);
    }

    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);

    MPI_Finalize();
    return 0;
}
