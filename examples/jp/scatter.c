/* MPI_Scatter cuts the root's buffer into equal blocks and gives block i to rank i. The root
 * gets one too.
 *
 * MPI_Scatter は root のバッファを同じ長さのブロックに分け、i 番目をランク i に分配する。root
 * 自身も 1 つ受け取る。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 16 17
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 1, N = 2 };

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
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    int sbuf[RANKS * N] = {0}, rbuf[N] = {0};
    if (rank == ROOT) {
        for (int i = 0; i < RANKS * N; i++)
            sbuf[i] = 10 + i;
        show(rank, "sbuf", sbuf, RANKS * N);
    }
    show(rank, "rbuf before", rbuf, N);
    /* The send count is that of one block, not of the whole buffer. */
    MPI_Scatter(sbuf, N, MPI_INT, rbuf, N, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, N);

    MPI_Finalize();
    return 0;
}
