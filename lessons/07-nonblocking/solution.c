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
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int out = number + rank, in = 0, sum = out;

    for (int step = 1; step < size; step++) {
        MPI_Request requests[2];
        MPI_Irecv(&in, 1, MPI_INT, left, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&out, 1, MPI_INT, right, 0, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        sum += in;
        out = in;
    }
    printf("rank %d: the sum is %d\n", rank, sum);

    MPI_Finalize();
    return 0;
}
