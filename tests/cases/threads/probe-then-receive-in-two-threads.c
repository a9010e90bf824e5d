/* Another thread can take the message between the probe and the receive.
 * ranks: 2
 * verdict: race|truncation|deadlock
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int data[2] = {1, 2};
    if (rank == 0) {
        MPI_Send(&data[0], 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        MPI_Send(&data[1], 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else {
#pragma omp parallel num_threads(2)
        {
            MPI_Status status;
            MPI_Probe(0, 0, MPI_COMM_WORLD, &status);                                                   /* <- here */
            MPI_Recv(&data[omp_get_thread_num()], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
        }
    }
    MPI_Finalize();
}
