/* A master block has no barrier before it.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <omp.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int data[2] = {0}, all[2];
#pragma omp parallel num_threads(2)
    {
        data[omp_get_thread_num()] = 1;
#pragma omp master
        MPI_Allreduce(data, all, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* <- here */
    }
    MPI_Finalize();
}
