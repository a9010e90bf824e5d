/* Both ranks send first, yet it ends: MPI_Bsend copies the message into the attached buffer
 * and returns, so rank 0 gets to the receive that MPI_Ssend is waiting for.
 *
 * 両方が先に送信しても終了する。MPI_Bsend は登録したバッファに
 * コピーして戻るので、ランク 0 は MPI_Ssend が待っている受信に進める。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 0 received 101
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

    static char space[sizeof sbuf + MPI_BSEND_OVERHEAD];
    MPI_Buffer_attach(space, sizeof space);
    for (int i = 0; i < N; i++)
        sbuf[i] = 100 + rank;

    if (rank == 0) {
        MPI_Bsend(sbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 1, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Ssend(sbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 0, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank < 2)
        printf("rank %d received %d\n", rank, rbuf[N - 1]);

    void *detached;
    int detached_size;
    MPI_Buffer_detach(&detached, &detached_size);

    MPI_Finalize();
    return 0;
}
