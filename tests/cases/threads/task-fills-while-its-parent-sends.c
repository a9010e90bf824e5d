/* The taskwait is missing.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    int data[4] = {0};
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task
        for (int i = 0; i < 4; i++)
            data[i] = i;
        MPI_Bcast(data, 4, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
