/* With MPI_Bsend on every rank the three transfers run at once, at the price of a copy.
 *
 * 全ランクが MPI_Bsend を使うと 3 つの転送は同時に進むが、
 * コピーの時間がかかる。
 *
 * ranks: 3
 * verdict: ok
 * prints: rank 0 received 102
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 262144 }; /* 1 MiB */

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

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    if (rank == 0) {
        MPI_Bsend(sbuf, N, MPI_INT, 1, 9, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 2, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Bsend(sbuf, N, MPI_INT, 2, 8, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 2) {
        MPI_Bsend(sbuf, N, MPI_INT, 0, 7, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 1, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    double seconds = MPI_Wtime() - start;
    if (rank < 3)
        printf("rank %d received %d after %.0f us\n", rank, rbuf[N - 1], seconds * 1e6);

    void *detached;
    int detached_size;
    MPI_Buffer_detach(&detached, &detached_size);

    MPI_Finalize();
    return 0;
}
