/* MPI_Reduce_scatter sums the buffers element by element and hands out the sum in blocks of
 * different lengths: the effect of MPI_Reduce followed by MPI_Scatterv.
 *
 * MPI_Reduce_scatter は要素ごとの総和を求め、長さの異なるブロックに分けて分配する。
 * MPI_Reduce の後に MPI_Scatterv を行うのと同じ結果になる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 2 rbuf after: 112 116 120
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, TOTAL = 8, LONGEST = 3 };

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

    const int counts[RANKS] = {1, 2, 3, 2}; /* The same on every rank; they add up to TOTAL. */
    int sbuf[TOTAL], rbuf[LONGEST] = {0};
    for (int i = 0; i < TOTAL; i++)
        sbuf[i] = 10 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, TOTAL);
    show(rank, "rbuf before", rbuf, counts[rank]);
    MPI_Reduce_scatter(sbuf, rbuf, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, counts[rank]);

    MPI_Finalize();
    return 0;
}
