/* The two protocols, each with the receive first and with the send first; follow the queues
 * with mpisim view. An early receive waits in the expected queue, an early message in the
 * unexpected queue. Eager sends the data at once, so an early message is kept in the system
 * buffer and copied once more. Rendezvous sends only the envelope and holds the sender until
 * the receive is posted. MPI itself prescribes neither, and the limit between them depends on
 * the library.
 *
 * 2 つのプロトコルを、recv 先行と send 先行のそれぞれで実行する。キューの動きは mpisim view で
 * 確認できる。先行した recv は expected queue に、先行したメッセージは unexpected queue に
 * 登録される。Eager はデータをすぐ送るので、send 先行ではシステムバッファを経由してコピーが 1
 * 回増える。Rendezvous はエンベロープだけを送り、recv が発行されるまで送信側を待たせる。
 * どちらも MPI 規格の規定ではなく、切替えの閾値は実装依存である。
 *
 * ranks: 2
 * verdict: ok
 * prints: d) rendezvous, send first: MPI_Send took
 */
#include <mpi.h>
#include <stdio.h>

enum { SHORT = 2048 /* 8 KiB */, LONG = 16384 /* 64 KiB */, DELAY = 50 /* microseconds */ };
enum { SENDER = 0, RECEIVER = 1 };

static int buf[LONG];

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

static void transfer(const char *name, int rank, int count, int late_rank)
{
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == late_rank)
        compute(DELAY);
    double start = MPI_Wtime();
    if (rank == SENDER) {
        MPI_Send(buf, count, MPI_INT, RECEIVER, 9, MPI_COMM_WORLD);
        printf("%s: MPI_Send took %.1f us\n", name, (MPI_Wtime() - start) * 1e6);
    } else if (rank == RECEIVER) {
        MPI_Recv(buf, count, MPI_INT, SENDER, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%s: MPI_Recv took %.1f us\n", name, (MPI_Wtime() - start) * 1e6);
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

    transfer("a) eager, receive first", rank, SHORT, SENDER);
    transfer("b) eager, send first", rank, SHORT, RECEIVER);
    transfer("c) rendezvous, receive first", rank, LONG, SENDER);
    transfer("d) rendezvous, send first", rank, LONG, RECEIVER);

    MPI_Finalize();
    return 0;
}
