/* One MPI_Bsend breaks the ring, so it ends. But each MPI_Ssend waits for its receive, and the
 * transfers run one after another: tag 7, then 8, then 9.
 *
 * MPI_Bsend が 1 つあればリングは終了する。ただし MPI_Ssend は受信を
 * 待つので、転送はタグ 7、8、9 の順に 1 つずつ行われる。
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
        MPI_Ssend(sbuf, N, MPI_INT, 2, 8, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 2) {
        MPI_Ssend(sbuf, N, MPI_INT, 0, 7, MPI_COMM_WORLD);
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
