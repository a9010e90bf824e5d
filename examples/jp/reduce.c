/* MPI_Reduce combines the ranks' buffers element by element. Only the root gets the result.
 *
 * MPI_Reduce は全プロセスのバッファを要素ごとに演算する。結果を受け取るのは root だけである。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 12 16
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

    const int data[RANKS][N] = {{2, 5}, {0, 7}, {6, 3}, {4, 1}};
    const int *sbuf = data[rank];
    int rbuf[N] = {0};
    show(rank, "sbuf", sbuf, N);
    show(rank, "rbuf before", rbuf, N);
    MPI_Reduce(sbuf, rbuf, N, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, N);

    MPI_Finalize();
    return 0;
}
