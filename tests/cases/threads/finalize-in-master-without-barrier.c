/* The main thread ends MPI while the other may still be exchanging.
 * ranks: 2
 * verdict: lifecycle
 * flags: -fopenmp
 * says: MPI_Finalize
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2)
    {
        int own = omp_get_thread_num(), in;
        MPI_Sendrecv(&own, 1, MPI_INT, 1 - rank, own, &in, 1, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
#pragma omp master
        MPI_Finalize(); /* <- here */
    }
}
