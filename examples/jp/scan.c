/* MPI_Scan gives rank i the sum over ranks 0 to i, its own values included.
 *
 * MPI_Scan はランク i に、自分を含むランク 0 から i までの総和を返す。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 2 rbuf after: 8 15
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
    MPI_Scan(sbuf, rbuf, N, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, N);

    MPI_Finalize();
    return 0;
}
