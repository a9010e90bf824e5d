/* The same as sendrecv04 with 32 KiB. That is over the eager limit, so each send waits for
 * a receive that the other rank never reaches.
 *
 * sendrecv04 を 32 KiB にしたもの。eager 上限を超えるので、どちらの送信も
 * 相手の受信を待ち続け、デッドロックになる。
 *
 * ranks: 2
 * verdict: deadlock
 * check: unsafe
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 8192 }; /* 32 KiB */

static int sbuf[N], rbuf[N];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int i = 0; i < N; i++)
        sbuf[i] = 100 + rank;

    if (rank == 0) {
        MPI_Send(sbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 1, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Send(sbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 0, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank < 2)
        printf("rank %d received %d\n", rank, rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
