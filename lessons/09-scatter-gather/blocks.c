#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    float a[N] = {0}, mine[N] = {0};
    for (int i = 0; rank == 0 && i < N; i++)
        a[i] = (float)i;

    int part = N / size;
    MPI_Scatter(a, part, MPI_FLOAT, mine, part, MPI_FLOAT, 0, MPI_COMM_WORLD);
    printf("rank %d has %g to %g\n", rank, mine[0], mine[part - 1]);

    MPI_Finalize();
    return 0;
}
