#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    int count = number * (rank + 2) % 17 + 1;

    int offset = 0;
    MPI_Exscan(&count, &offset, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        offset = 0;
    printf("rank %d has %d items from offset %d\n", rank, count, offset);

    struct {
        int count, rank;
    } mine = {count, rank}, most = mine;
    MPI_Reduce(&mine, &most, 1, MPI_2INT, MPI_MAXLOC, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("rank %d has the most: %d\n", most.rank, most.count);

    MPI_Finalize();
    return 0;
}
