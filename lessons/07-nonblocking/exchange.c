#include <mpi.h>
#include <stdio.h>

enum { N = 8192 }; /* 32 KiB */

static int sbuf[N], rbuf[N];

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int other = 1 - rank;
    sbuf[0] = 100 + rank;

    MPI_Request requests[2];
    MPI_Isend(sbuf, N, MPI_INT, other, 9, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(rbuf, N, MPI_INT, other, 9, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    printf("rank %d received %d\n", rank, rbuf[0]);

    MPI_Finalize();
    return 0;
}
