/* The second section calls MPI.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int a = 0;
#pragma omp parallel sections num_threads(2)
    {
#pragma omp section
        for (int i = 0; i < 100000; i++)
            a += i % 3;
#pragma omp section
        MPI_Barrier(MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
