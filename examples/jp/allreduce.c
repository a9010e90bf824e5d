/* MPI_Allreduce combines the ranks' buffers element by element, and every rank gets the result:
 * the effect of MPI_Reduce followed by MPI_Bcast.
 *
 * MPI_Allreduce は全プロセスのバッファを要素ごとに演算し、結果を全プロセスに返す。MPI_Reduce の
 * 後に MPI_Bcast を行うのと同じ結果になる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 rbuf after: 12 16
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

    const int data[RANKS][N] = {{2, 5}, {0, 7}, {6, 3}, {4, 1}};
    const int *sbuf = data[rank];
    int rbuf[N] = {0};
    show(rank, "sbuf", sbuf, N);
    show(rank, "rbuf before", rbuf, N);
    MPI_Allreduce(sbuf, rbuf, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, N);

    MPI_Finalize();
    return 0;
}
