/* Every thread exchanges with its partner under a tag of its own.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=6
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
    int in[4];
#pragma omp parallel num_threads(4)
    {
        int own = omp_get_thread_num();
        MPI_Request requests[2];
        MPI_Irecv(&in[own], 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&own, 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    printf("sum=%d\n", in[0] + in[1] + in[2] + in[3]);
    MPI_Finalize();
}
