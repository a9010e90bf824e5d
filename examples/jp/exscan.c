/* MPI_Exscan gives rank i the sum over ranks 0 to i - 1. Rank 0's result is undefined. The
 * usual use is to find where a rank's part of a distributed array begins.
 *
 * MPI_Exscan はランク i に、自分を除くランク 0 から i - 1 までの総和を返す。ランク 0 の結果は
 * 未定義である。分散配列のオフセットを求めるのが代表的な使い方である。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 holds 10 elements from offset 30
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
    MPI_Exscan(sbuf, rbuf, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("rank 0 rbuf after: undefined\n");
    else
        show(rank, "rbuf after", rbuf, N);

    int length = 10, offset;
    MPI_Exscan(&length, &offset, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        offset = 0; /* After the call: a value stored before it need not survive. */
    printf("rank %d holds %d elements from offset %d\n", rank, length, offset);

    MPI_Finalize();
    return 0;
}
