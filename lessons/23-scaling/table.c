/* Makes a table, and adds up a function of its entries. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1200 }; /* The rank count must divide it. */

static int scramble(int value, int rounds)
{
    for (int i = 0; i < rounds; i++)
        value = (value * 31 + 7) % 10007;
    return value;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 10;

    int share = N / size;
    static int table[N], mine[N];
    if (rank == 0)
        for (int i = 0; i < N; i++)
            table[i] = scramble(base + i, 20);
    MPI_Scatter(table, share, MPI_INT, mine, share, MPI_INT, 0, MPI_COMM_WORLD);

    int part = 0, sum;
    for (int i = 0; i < share; i++)
        part += scramble(mine[i], 40);
    MPI_Reduce(&part, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks found %d\n", size, sum);

    MPI_Finalize();
    return 0;
}
