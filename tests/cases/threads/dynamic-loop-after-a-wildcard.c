/* Which thread gets an iteration may vary, and that is no race of messages.
 * ranks: 3
 * verdict: ok
 * flags: -fopenmp
 * prints: by thread
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < 3 && rank == 0; i++) {
        int work;
        MPI_Recv(&work, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for schedule(dynamic) num_threads(3)
        for (int j = 0; j < 4 * work; j++)
            printf("%d of %d by thread %d\n", j, work, omp_get_thread_num());
    }
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    MPI_Finalize();
}
