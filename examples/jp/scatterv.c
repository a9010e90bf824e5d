/* MPI_Scatterv hands out blocks of different lengths, from any places in the root's buffer. A 0
 * in the output is an element that nothing was written to.
 *
 * MPI_Scatterv は root のバッファの任意の位置から、長さの異なるブロックを分配する。出力の 0 は
 * 何も書き込まれていない要素である。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 19 20 0
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 1, TOTAL = 11, LONGEST = 3 };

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

    const int counts[RANKS] = {1, 2, 3, 2}, displs[RANKS] = {0, 2, 5, 9};
    int sbuf[TOTAL] = {0}, rbuf[LONGEST] = {0};
    if (rank == ROOT) {
        for (int i = 0; i < TOTAL; i++)
            sbuf[i] = 10 + i;
        show(rank, "sbuf", sbuf, TOTAL);
    }
    show(rank, "rbuf before", rbuf, LONGEST);
    /* Unlike MPI_Recv, a collective must receive exactly as much as is sent: giving LONGEST
     * as the count on every rank would be erroneous. */
    MPI_Scatterv(sbuf, counts, displs, MPI_INT, rbuf, counts[rank], MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, LONGEST);

    MPI_Finalize();
    return 0;
}
