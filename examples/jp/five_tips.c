/* Five tips for fast communication, each timed without and with. They are only rules of thumb.
 * A topology helps only where the library renumbers the ranks to suit the network, and on some
 * systems a datatype is slower than packing by hand.
 *
 * MPI 通信の 5 つの心得を、守らない場合と守る場合で計測する。どれも経験則なので、実測して
 * 確かめること。トポロジが効くのは、ライブラリがネットワークに合わせてランクを並べ替える
 * 場合だけである。派生データ型は、システムによっては手で詰め替えるより遅い。
 *
 * ranks: 8
 * verdict: ok
 * prints: 5. balance the load
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 8192, PIECES = 100, WORK = 100 /* microseconds */ };

static int rank, size;
static double sbuf[2 * N], rbuf[N];
static MPI_Comm ring;
static MPI_Datatype every_other;

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

static void broadcast(bool follow)
{
    if (follow)
        MPI_Bcast(rbuf, N, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    else if (rank == 0)
        for (int other = 1; other < size; other++)
            MPI_Send(rbuf, N, MPI_DOUBLE, other, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(rbuf, N, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void shift(bool follow)
{
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    if (follow)
        MPI_Cart_shift(ring, 0, 1, &left, &right);
    MPI_Sendrecv(sbuf, N, MPI_DOUBLE, right, 0, rbuf, N, MPI_DOUBLE, left, 0,
                 follow ? ring : MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void send_strided(bool follow)
{
    static double packed[N];
    if (rank == 0 && follow) {
        MPI_Send(sbuf, 1, every_other, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 0) {
        for (int i = 0; i < N; i++)
            packed[i] = sbuf[2 * i];
        MPI_Send(packed, N, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(rbuf, N, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void send_pieces(bool follow)
{
    int count = follow ? PIECES : 1;
    for (int first = 0; first < PIECES; first += count) {
        if (rank == 0)
            MPI_Send(&sbuf[first], count, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
        else if (rank == 1)
            MPI_Recv(&rbuf[first], count, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

/* The same total either way, but a barrier waits for the largest share. */
static void share_work(bool follow)
{
    compute(follow ? WORK : 2.0 * WORK * (rank + 1) / (size + 1));
    MPI_Barrier(MPI_COMM_WORLD);
}

static void compare(const char *tip, void (*action)(bool follow))
{
    double mine[2], slowest[2];
    for (int follow = 0; follow <= 1; follow++) {
        action(follow); /* Untimed: the first time may set up connections. */
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        action(follow);
        mine[follow] = MPI_Wtime() - start;
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Reduce(mine, slowest, 2, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%-26s without %6.1f us, with %6.1f us\n", tip, slowest[0] * 1e6, slowest[1] * 1e6);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }
    MPI_Cart_create(MPI_COMM_WORLD, 1, &size, (int[]){1} /* periodic */, 1 /* may renumber */,
                    &ring);
    MPI_Type_vector(N, 1, 2, MPI_DOUBLE, &every_other);
    MPI_Type_commit(&every_other);

    compare("1. use collectives", broadcast);
    compare("2. use a topology", shift);
    compare("3. use derived datatypes", send_strided);
    compare("4. send few, long messages", send_pieces);
    compare("5. balance the load", share_work);

    MPI_Type_free(&every_other);
    MPI_Comm_free(&ring);

    MPI_Finalize();
    return 0;
}
