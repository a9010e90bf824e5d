/* A nonblocking call allows communication to overlap computing, but MPI does not promise it.
 * Where progress is offloaded to the network card or a thread, starting early is enough.
 * Elsewhere the operation advances only inside MPI calls, and an MPI_Test now and then can
 * help. Compare the times.
 *
 * 非閉塞通信は通信の隠蔽を可能にするが、MPI 規格はそれを保証しない。通信処理をハードウェアや
 * スレッドに荷卸し（オフロード）できる環境では、先に開始しておくだけでよい。できない環境では
 * MPI 関数の中でしか通信が進まないので、ときどき MPI_Test を呼ぶと効果がある。時間を
 * 比べてみよう。
 *
 * ranks: 4
 * verdict: ok
 * prints: the sum is 10
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 131072 /* 1 MiB */, WORK = 1000 /* microseconds */, SLICES = 50 };
enum way { NO_WORK, BLOCKING, WAIT_ONLY, WITH_TESTS, WAYS };

static double sbuf[N], rbuf[N];

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

static void sum_and_compute(enum way way)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (way == NO_WORK || way == BLOCKING)
        MPI_Allreduce(sbuf, rbuf, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    else
        MPI_Iallreduce(sbuf, rbuf, N, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    for (int slice = 0; way != NO_WORK && slice < SLICES; slice++) {
        compute((double)WORK / SLICES);
        int done;
        if (way == WITH_TESTS)
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const char *names[WAYS] = {"Allreduce alone", "Allreduce, compute", "Iallreduce, compute, Wait",
                               "Iallreduce, compute with Test, Wait"};
    for (int i = 0; i < N; i++)
        sbuf[i] = rank + 1;
    sum_and_compute(NO_WORK); /* Untimed: the first call may have to set up connections. */
    for (int way = 0; way < WAYS; way++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        sum_and_compute(way);
        double seconds = MPI_Wtime() - start, longest;
        MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%-36s %6.0f us\n", names[way], longest * 1e6);
    }
    if (rank == 0)
        printf("the sum is %g\n", rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
