#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

static int mine[N], theirs[N];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    for (int i = 0; i < N; i++)
        mine[i] = number + rank;

    int bytes = sizeof mine;
    MPI_Buffer_attach(mine, bytes);

    for (int other = 0; other < size; other++)
        if (other != rank)
            MPI_Bsend(mine, N, MPI_INT, other, 0, MPI_COMM_WORLD);
    int sum = 0;
    for (int other = 0; other < size; other++) {
        if (other != rank) {
            MPI_Recv(theirs, N, MPI_INT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            sum += theirs[N - 1];
        }
    }
    printf("rank %d: the others add up to %d\n", rank, sum);

    void *detached;
    MPI_Buffer_detach(&detached, &bytes);

    MPI_Finalize();
    return 0;
}
