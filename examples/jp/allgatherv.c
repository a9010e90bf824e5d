/* MPI_Allgatherv gives every rank the blocks of all ranks, which may differ in length. There is
 * no root: every rank receives, so every rank needs the counts and displacements.
 *
 * MPI_Allgatherv は長さの異なるブロックを全プロセスに収集する。root はなく全プロセスが
 * 受信するので、counts と displs は全プロセスで必要である。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 10 0 20 21 0 30 31 32 0 40 41
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, TOTAL = 11, LONGEST = 3 };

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
    /* Each rank must send exactly as much as the others expect from it. */
    MPI_Allgatherv(sbuf, counts[rank], MPI_INT, rbuf, counts, displs, MPI_INT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, TOTAL);

    MPI_Finalize();
    return 0;
}
