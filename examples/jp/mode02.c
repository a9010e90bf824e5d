/* A ring in which every rank sends first. It is unsafe: it ends only if MPI buffers at least
 * one of the messages. Run it again with --eager-limit 0.
 *
 * 全ランクが先に送信するリング。少なくとも 1 通がバッファリング
 * されなければ終了しないので、安全ではない。
 *
 * ranks: 3
 * verdict: unsafe
 * prints: rank 0 received 102
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 2 };

static int sbuf[N], rbuf[N];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    for (int i = 0; i < N; i++)
        sbuf[i] = 100 + rank;

    if (rank == 0) {
        MPI_Send(sbuf, N, MPI_INT, 1, 9, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 2, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Send(sbuf, N, MPI_INT, 2, 8, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 2) {
        MPI_Send(sbuf, N, MPI_INT, 0, 7, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (rank < 3)
        printf("rank %d received %d\n", rank, rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
