/* Two threads take turns in MPI, and neither waits there.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * options: --max-executions 30
 * prints: got=
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static int rank;

static omp_lock_t lock;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int in[2];
    omp_init_lock(&lock);
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num();
        MPI_Request requests[2];
        omp_set_lock(&lock);
        MPI_Irecv(&in[own], 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&rank, 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, &requests[1]);
        omp_unset_lock(&lock);
        for (int flag = 0; !flag;) {
            omp_set_lock(&lock);
            MPI_Testall(2, requests, &flag, MPI_STATUSES_IGNORE);
            omp_unset_lock(&lock);
        }
    }
    printf("got=%d\n", in[0] + in[1]);
    MPI_Finalize();
}
