/* A message between two threads of a rank orders them as a barrier would.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: got=5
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
    int data = 0, in = 0;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        data = 5;
        MPI_Send(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Allreduce(&data, &in, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    }
    printf("got=%d\n", in);
    MPI_Finalize();
}
