/* A master block has no barrier after it.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int limit = rank ? 0 : 5, seen[2];
#pragma omp parallel num_threads(2)
    {
#pragma omp master
        MPI_Bcast(&limit, 1, MPI_INT, 0, MPI_COMM_WORLD); /* <- here */
        seen[omp_get_thread_num()] = limit;
    }
    MPI_Finalize();
}
