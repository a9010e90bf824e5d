/* Each thread polls for its own tag, so none can take another's message.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: done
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
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num(), flag = 0;
        if (rank == 0) {
            MPI_Send(&own, 1, MPI_INT, 1, own, MPI_COMM_WORLD);
        } else {
            while (!flag)
                MPI_Iprobe(MPI_ANY_SOURCE, own, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
            MPI_Recv(&flag, 1, MPI_INT, 0, own, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    }
    printf("done\n");
    MPI_Finalize();
}
