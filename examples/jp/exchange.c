/* Exchange: every rank sends to both neighbours in a ring and receives from both, all at once,
 * as a stencil code does. The rate counts the bytes that one rank sends, which are two messages
 * a round.
 *
 * エクスチェンジ。差分法の袖通信のように、全プロセスがリング上の両隣と一斉に送受信する。
 * 表示する速度は、1 プロセスが送信するバイト数（1 回につき 2 通）から求めている。
 *
 * ranks: 4
 * verdict: ok
 * prints: 262144 bytes:
 */
#include <mpi.h>
#include <stdio.h>

enum { LONGEST = 262144, REPEATS = 5, LEFTWARD = 0, RIGHTWARD = 1 };

static char sbuf[LONGEST], from_left[LONGEST], from_right[LONGEST];

static void exchange(int left, int right, int bytes)
{
    MPI_Request requests[4];
    MPI_Irecv(from_left, bytes, MPI_BYTE, left, RIGHTWARD, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(from_right, bytes, MPI_BYTE, right, LEFTWARD, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(sbuf, bytes, MPI_BYTE, right, RIGHTWARD, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(sbuf, bytes, MPI_BYTE, left, LEFTWARD, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    for (int bytes = 8; bytes <= LONGEST; bytes *= 8) {
        exchange(left, right, bytes); /* Untimed: the first one may set up connections. */
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < REPEATS; i++)
            exchange(left, right, bytes);
        double mine = (MPI_Wtime() - start) / REPEATS, slowest;
        MPI_Reduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%6d bytes: %8.2f us %8.1f MB/s sent by each rank\n", bytes, slowest * 1e6,
                   2 * bytes / slowest / 1e6);
    }

    MPI_Finalize();
    return 0;
}
