#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

static float d[N];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int part = N / size;
    for (int i = 0; rank == 0 && i < N; i++)
        d[i] = (float)i;

    MPI_Scatter(d, part, MPI_FLOAT, d, part, MPI_FLOAT, 0, MPI_COMM_WORLD);
    printf("rank %d starts with %g\n", rank, d[0]);

    MPI_Finalize();
    return 0;
}
