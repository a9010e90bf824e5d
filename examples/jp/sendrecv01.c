/* One message: rank 0 sends two integers, and rank 1 receives them.
 *
 * メッセージ 1 通：ランク 0 が整数を 2 個送り、ランク 1 が受け取る。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 received 100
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
    } else if (rank == 1) {
        MPI_Recv(rbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("rank 1 received %d\n", rbuf[N - 1]);
    }

    MPI_Finalize();
    return 0;
}
