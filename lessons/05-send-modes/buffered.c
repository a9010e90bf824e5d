#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int mine = 100 + rank, theirs, other = 1 - rank;
    MPI_Bsend(&mine, 1, MPI_INT, other, 9, MPI_COMM_WORLD);
    MPI_Recv(&theirs, 1, MPI_INT, other, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    printf("rank %d received %d\n", rank, theirs);

    MPI_Finalize();
    return 0;
}
