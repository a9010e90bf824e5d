/* In MPI_Alltoallv each pair of ranks has its own count and places. What i sends to j must be
 * what j expects from i, so the table of receive counts is the transpose of the table of send
 * counts.
 *
 * MPI_Alltoallv ではプロセスの組ごとにデータ数と位置を指定する。i が j に送る数と j が i から
 * 受け取る数は等しくなければならないので、rcounts の表は scounts の表の転置になる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 0 rbuf after: 100 101 0 201 0 302 303 0 0 402 403 404 0
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, TOTAL = 13 };

/* Row i is what rank i passes. */
static const int scounts[][RANKS] = {{2, 1, 3, 2}, {1, 2, 2, 3}, {2, 3, 1, 2}, {3, 2, 2, 1}};
static const int sdispls[][RANKS] = {{0, 2, 4, 8}, {1, 3, 5, 7}, {2, 5, 8, 11}, {2, 6, 9, 12}};
static const int rcounts[][RANKS] = {{2, 1, 2, 3}, {1, 2, 3, 2}, {3, 2, 1, 2}, {2, 3, 2, 1}};
static const int rdispls[][RANKS] = {{0, 3, 5, 9}, {2, 4, 7, 11}, {0, 4, 8, 10}, {1, 3, 6, 9}};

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

    int sbuf[TOTAL], rbuf[TOTAL] = {0};
    for (int i = 0; i < TOTAL; i++)
        sbuf[i] = 100 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, TOTAL);
    show(rank, "rbuf before", rbuf, TOTAL);
    MPI_Alltoallv(sbuf, scounts[rank], sdispls[rank], MPI_INT, rbuf, rcounts[rank], rdispls[rank],
                  MPI_INT, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, TOTAL);

    MPI_Finalize();
    return 0;
}
