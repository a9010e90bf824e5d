/* MPI_Reduce_scatter_block sums the buffers element by element and gives block i of the sum to
 * rank i: the effect of MPI_Reduce followed by MPI_Scatter.
 *
 * MPI_Reduce_scatter_block は要素ごとの総和を求め、その i 番目のブロックをランク i に分配する。
 * MPI_Reduce の後に MPI_Scatter を行うのと同じ結果になる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 124 128
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, N = 2 };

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

    int sbuf[RANKS * N], rbuf[N] = {0};
    for (int i = 0; i < RANKS * N; i++)
        sbuf[i] = 10 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, RANKS * N);
    show(rank, "rbuf before", rbuf, N);
    /* The count is what one rank receives; each rank supplies RANKS times as much. */
    MPI_Reduce_scatter_block(sbuf, rbuf, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, N);

    MPI_Finalize();
    return 0;
}
