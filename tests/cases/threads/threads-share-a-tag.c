/* Two threads send under one tag, and the receiver takes the order for granted.
 * ranks: 2
 * verdict: race
 * flags: -fopenmp
 * says: tag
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
    if (rank == 0) {
#pragma omp parallel num_threads(2)
        {
            int own = omp_get_thread_num();
            MPI_Send(&own, 1, MPI_INT, 1, 0, MPI_COMM_WORLD); /* <- here */
        }
    } else {
        int first, second;
        MPI_Recv(&first, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&second, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%d then %d\n", first, second);
    }
    MPI_Finalize();
}
