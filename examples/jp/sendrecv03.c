/* Both ranks receive first, so neither reaches its send: a deadlock on every MPI.
 *
 * 両方のランクが先に受信するので、どちらも送信まで進めない。
 * どの MPI でもデッドロックになる。
 *
 * ranks: 2
 * verdict: deadlock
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
        MPI_Recv(rbuf, N, MPI_INT, 1, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(sbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(rbuf, N, MPI_INT, 0, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(sbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD);
    }
    if (rank < 2)
        printf("rank %d received %d\n", rank, rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
