/* Both ranks send first. It ends only because the system buffer takes such small messages,
 * which MPI does not promise: run it again with --eager-limit 0.
 *
 * 両方のランクが先に送信する。終了するのは、小さなメッセージを
 * システムバッファが預かるからにすぎず、MPI はそれを保証しない。
 *
 * ranks: 2
 * verdict: unsafe
 * prints: rank 0 received 101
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
