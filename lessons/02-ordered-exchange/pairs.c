#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    int mine = number + rank, theirs = 0;
    int partner = rank % 2 == 0 ? rank + 1 : rank - 1;

    if (partner < size) {
        MPI_Recv(&theirs, 1, MPI_INT, partner, 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&mine, 1, MPI_INT, partner, 9, MPI_COMM_WORLD);
        printf("rank %d received %d\n", rank, theirs);
    }

    MPI_Finalize();
    return 0;
}
