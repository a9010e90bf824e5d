/* MPI_Gatherv collects blocks of different lengths, and puts each where the root says. The gaps
 * between them keep their old value, here 0.
 *
 * MPI_Gatherv は長さの異なるブロックを収集し、root が指定した位置に格納する。ブロック間の
 * ギャップは元の値（ここでは 0）のまま残る。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 10 0 20 21 0 30 31 32 0 40 41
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
    int sbuf[LONGEST] = {0}, rbuf[TOTAL] = {0};
    for (int i = 0; i < counts[rank]; i++)
        sbuf[i] = 10 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, counts[rank]);
    show(rank, "rbuf before", rbuf, TOTAL);
    /* Each rank must send exactly as much as the root expects from it: no more, no less. */
    MPI_Gatherv(sbuf, counts[rank], MPI_INT, rbuf, counts, displs, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, TOTAL);

    MPI_Finalize();
    return 0;
}
