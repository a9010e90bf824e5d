#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 8192 }; /* 32 KiB */

static int block[N];

/* A long computation that needs no message. */
static unsigned work(unsigned x)
{
    for (int i = 0; i < 200000; i++)
        x = (x * 31 + 7) % 10007;
    return x;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    unsigned result;
    if (rank == 0) {
        block[N - 1] = argc > 1 ? atoi(argv[1]) : 42;
        for (int other = 1; other < size; other++)
            MPI_Send(block, N, MPI_INT, other, 0, MPI_COMM_WORLD);
        result = work(rank);
    } else {
        result = work(rank);
        MPI_Recv(block, N, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    printf("rank %d: result %u, block ends with %d\n", rank, result, block[N - 1]);

    MPI_Finalize();
    return 0;
}
