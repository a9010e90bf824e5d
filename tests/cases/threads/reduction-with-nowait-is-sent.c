/* With nowait, the sum is not whole when the main thread sends it.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int sum = 0, all;
#pragma omp parallel num_threads(2)
    {
#pragma omp for reduction(+ : sum) nowait
        for (int i = 0; i < 100; i++)
            sum += i;
#pragma omp master
        MPI_Allreduce(&sum, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
