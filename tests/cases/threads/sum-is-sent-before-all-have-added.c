/* The sum is sent without a barrier.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sum = 0, all;
#pragma omp parallel num_threads(3)
    {
        int own = 0;
#pragma omp for
        for (int i = 0; i < 30; i++)
            own += i;
#pragma omp critical
        sum += own;
#pragma omp master
        MPI_Allreduce(&sum, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
