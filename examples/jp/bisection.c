/* Full bisection: half of the ranks send to the other half, all at once. If the rate of one
 * pair falls as ranks are added, the pairs are sharing a link or a memory bus. With an odd
 * number of ranks the last sits out.
 *
 * フルバイセクション。半数のプロセスが残りの半数へ一斉に送信する。プロセスを増やして 1
 * 組当たりの速度が落ちるなら、リンクやメモリバスを取り合っている。プロセス数が奇数の場合、
 * 最後のプロセスは送受信しない。
 *
 * ranks: 4
 * verdict: ok
 * prints: 262144 bytes:
 */
#include <mpi.h>
#include <stdio.h>

enum { LONGEST = 262144, REPEATS = 5 };

static char buf[LONGEST];

static void cross(int rank, int pairs, int bytes)
{
    if (rank < pairs)
        MPI_Send(buf, bytes, MPI_BYTE, rank + pairs, 0, MPI_COMM_WORLD);
    else if (rank < 2 * pairs)
        MPI_Recv(buf, bytes, MPI_BYTE, rank - pairs, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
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

    int pairs = size / 2;
    for (int bytes = 8; bytes <= LONGEST; bytes *= 8) {
        cross(rank, pairs, bytes); /* Untimed: the first one may set up connections. */
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int i = 0; i < REPEATS; i++)
            cross(rank, pairs, bytes);
        /* A sender may finish before its data arrives, so take the slowest rank. */
        double mine = (MPI_Wtime() - start) / REPEATS, slowest;
        MPI_Reduce(&mine, &slowest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
        double rate = bytes / slowest / 1e6;
        if (rank == 0)
            printf("%6d bytes: %8.1f MB/s a pair, %8.1f MB/s in all\n", bytes, rate, pairs * rate);
    }

    MPI_Finalize();
    return 0;
}
