/* A barrier hands the requests from the team to one thread.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: got=
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Request requests[4];
    int out[2] = {1, 2}, in[2];
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num();
        MPI_Irecv(&in[own], 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[own]);
        MPI_Isend(&out[own], 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[2 + own]);
#pragma omp barrier
#pragma omp single
        MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        printf("got=%d\n", in[1 - own]);
    }
    MPI_Finalize();
}
