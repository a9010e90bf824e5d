/* The five kinds of collective: broadcast, scatter, gather, all-to-all and reduction. Every
 * process of the communicator must make each call, and in the same order.
 *
 * Пять видов коллективного обмена: широковещательная рассылка, распределение, сбор, взаимный
 * обмен и редукция. Каждую операцию должны вызвать все процессы области связи, причём в одном и
 * том же порядке.
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 0 after MPI_Gather: 10 20 30 40
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 0 };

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

    int factor = rank == ROOT ? 10 : 0;
    MPI_Bcast(&factor, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "after MPI_Bcast", &factor, 1);

    const int items[RANKS] = {1, 2, 3, 4}; /* Only the root's are used. */
    int mine;
    MPI_Scatter(items, 1, MPI_INT, &mine, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "after MPI_Scatter", &mine, 1);

    int product = factor * mine, products[RANKS];
    MPI_Gather(&product, 1, MPI_INT, products, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT)
        show(rank, "after MPI_Gather", products, RANKS);

    int to_each[RANKS], from_each[RANKS];
    for (int other = 0; other < RANKS; other++)
        to_each[other] = product + other;
    show(rank, "before MPI_Alltoall", to_each, RANKS);
    MPI_Alltoall(to_each, 1, MPI_INT, from_each, 1, MPI_INT, MPI_COMM_WORLD);
    show(rank, "after MPI_Alltoall", from_each, RANKS);

    int sum;
    MPI_Reduce(&product, &sum, 1, MPI_INT, MPI_SUM, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT)
        show(rank, "after MPI_Reduce", &sum, 1);

    MPI_Finalize();
    return 0;
}
