/* Ping-pong: two ranks send a message back and forth. Half a round trip is the time of one
 * message. For short messages that is the latency; for long ones, bytes over time approaches
 * the bandwidth.
 *
 * ピンポン。2 つのプロセスがメッセージを交互に送り合う。往復時間の半分が 1 通の通信時間である。
 * データが小さいときはこれがレイテンシになり、大きいときはバイト数を時間で割った値が帯域幅に
 * 近づく。
 *
 * ranks: 2
 * verdict: ok
 * prints: 2097152 bytes:
 */
#include <mpi.h>
#include <stdio.h>

enum { LONGEST = 2097152, REPEATS = 5 };

static char buf[LONGEST];

static void round_trip(int rank, int bytes)
{
    if (rank == 0) {
        MPI_Send(buf, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(buf, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(buf, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(buf, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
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

    for (int bytes = 8; bytes <= LONGEST; bytes *= 8) {
        round_trip(rank, bytes); /* Untimed: the first one may set up connections. */
        double start = MPI_Wtime();
        for (int i = 0; i < REPEATS; i++)
            round_trip(rank, bytes);
        double one_way = (MPI_Wtime() - start) / REPEATS / 2;
        if (rank == 0)
            printf("%7d bytes: %8.2f us %8.1f MB/s\n", bytes, one_way * 1e6, bytes / one_way / 1e6);
    }

    MPI_Finalize();
    return 0;
}
