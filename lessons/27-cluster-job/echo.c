/* Pairs of ranks send a number back and forth, and then all add up what they hold. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int partner = rank % 2 == 0 ? rank + 1 : rank - 1, number = 0, sum;
    for (int trip = 0; trip < 10 && partner < size; trip++) {
        if (rank < partner)
            MPI_Send(&number, 1, MPI_INT, partner, 0, MPI_COMM_WORLD);
        MPI_Recv(&number, 1, MPI_INT, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        number++;
        if (rank > partner)
            MPI_Send(&number, 1, MPI_INT, partner, 0, MPI_COMM_WORLD);
    }
    MPI_Reduce(&number, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("the sum is %d\n", sum);

    MPI_Finalize();
    return 0;
}
