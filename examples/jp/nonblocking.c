/* Two nonblocking collectives under way at once. Every rank must start them in the same order.
 * Until they complete, a buffer that receives must not be touched, and one that only sends may
 * be read but not written.
 *
 * 2 つの非閉塞集団通信を同時に進める。開始する順序は全プロセスで同じでなければならない。
 * 完了するまで受信バッファにはアクセスできない。送信バッファは読んでもよいが、書き
 * 換えてはならない。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 100 104
 */
#include <mpi.h>
#include <stdio.h>

enum { ROOT = 1 };

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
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

    int first = 10 * (rank + 1);
    int buf[3] = {first, first + 1, first + 2}, sbuf[2] = {first, first + 1}, rbuf[2] = {0};
    show(rank, "buf before", buf, 3);

    MPI_Request requests[2];
    MPI_Ibcast(buf, 3, MPI_INT, ROOT, MPI_COMM_WORLD, &requests[0]);
    MPI_Ireduce(sbuf, rbuf, 2, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD, &requests[1]);
    show(rank, "sbuf meanwhile", sbuf, 2);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);

    show(rank, "buf after", buf, 3);
    if (rank == ROOT)
        show(rank, "rbuf after", rbuf, 2);

    MPI_Finalize();
    return 0;
}
