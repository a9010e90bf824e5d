/* An exchange in a safe order: one rank sends first, and the other receives first.
 *
 * 安全な順序での交換：一方は先に送信し、もう一方は先に受信する。
 *
 * ranks: 2
 * verdict: ok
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
        MPI_Recv(rbuf, N, MPI_INT, 0, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(sbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD);
    }
    if (rank < 2)
        printf("rank %d received %d\n", rank, rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
