#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 65536 }; /* 256 KiB */

static int sbuf[N], rbuf[N];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    sbuf[N - 1] = number + rank;

    if (rank == 0) {
        MPI_Send(sbuf, N, MPI_INT, right, 0, MPI_COMM_WORLD);
        MPI_Recv(rbuf, N, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else {
        MPI_Recv(rbuf, N, MPI_INT, left, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(sbuf, N, MPI_INT, right, 0, MPI_COMM_WORLD);
    }
    printf("rank %d received %d\n", rank, rbuf[N - 1]);

    MPI_Finalize();
    return 0;
}
