/* MPI_Alltoall transposes the blocks: block j of rank i becomes block i of rank j.
 *
 * MPI_Alltoall はブロックを転置する。ランク i の j 番目のブロックが、ランク j の i 番目の
 * ブロックになる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 12 13 22 23 32 33 42 43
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

    int sbuf[RANKS * N], rbuf[RANKS * N] = {0};
    for (int i = 0; i < RANKS * N; i++)
        sbuf[i] = 10 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, RANKS * N);
    show(rank, "rbuf before", rbuf, RANKS * N);
    /* Both counts are those of one block, and the amounts must be equal. */
    MPI_Alltoall(sbuf, N, MPI_INT, rbuf, N, MPI_INT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, RANKS * N);

    MPI_Finalize();
    return 0;
}
