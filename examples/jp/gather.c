/* MPI_Gather collects one block from every rank at the root, in the order of the ranks. The
 * other ranks' receive buffers are not used.
 *
 * MPI_Gather は全プロセスのブロックをランク番号順に root へ収集する。root 以外の受信バッファは
 * 使われない。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 10 11 20 21 30 31 40 41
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

    int sbuf[N] = {10 * (rank + 1), 10 * (rank + 1) + 1}, rbuf[RANKS * N] = {0};
    show(rank, "sbuf", sbuf, N);
    show(rank, "rbuf before", rbuf, RANKS * N);
    /* The receive count is that of one block, not of the whole buffer. */
    MPI_Gather(sbuf, N, MPI_INT, rbuf, N, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, RANKS * N);

    MPI_Finalize();
    return 0;
}
