#include <mpi.h>
#include <stdio.h>

static int counter = 0;

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    counter++;
    printf("rank %d of %d: counter is %d\n", rank, size, counter);

    MPI_Finalize();
    return 0;
}
