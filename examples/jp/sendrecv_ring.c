/* MPI_Sendrecv runs a send and a receive together, so a ring needs no buffering and no ordering
 * by hand. Our receive matches a neighbour's send: when all run the same code, the two tags
 * must be equal.
 *
 * 複合通信 MPI_Sendrecv は送信と受信を同時に進めるので、リング状の通信でもバッファリングや
 * 順序の工夫は要らない。受信の相手は隣のプロセスの送信なので、全プロセスが同じコードを
 * 実行するなら 2 つのタグは同じ値にする。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 after MPI_Sendrecv_replace: 20 21
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 2, TAG = 9 };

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

    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int sbuf[N] = {10 * (rank + 1), 10 * (rank + 1) + 1}, rbuf[N];
    show(rank, "sbuf", sbuf, N);

    MPI_Sendrecv(sbuf, N, MPI_INT, left, TAG, rbuf, N, MPI_INT, right, TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    show(rank, "after MPI_Sendrecv", rbuf, N);

    /* One more step to the left, with one buffer for both directions. */
    MPI_Sendrecv_replace(rbuf, N, MPI_INT, left, TAG, right, TAG, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    show(rank, "after MPI_Sendrecv_replace", rbuf, N);

    MPI_Finalize();
    return 0;
}
