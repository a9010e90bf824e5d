/* MPI_Allgather gives every rank the blocks of all ranks: the effect of MPI_Gather followed by
 * MPI_Bcast.
 *
 * MPI_Allgather は全プロセスのブロックを全プロセスに収集する。MPI_Gather の後に MPI_Bcast を
 * 行うのと同じ結果になる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 10 11 20 21 30 31 40 41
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

    int sbuf[N] = {10 * (rank + 1), 10 * (rank + 1) + 1}, rbuf[RANKS * N] = {0};
    show(rank, "sbuf", sbuf, N);
    show(rank, "rbuf before", rbuf, RANKS * N);
    MPI_Allgather(sbuf, N, MPI_INT, rbuf, N, MPI_INT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, RANKS * N);

    MPI_Finalize();
    return 0;
}
