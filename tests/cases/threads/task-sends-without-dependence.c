/* Nothing makes the sending task wait for the one that fills the buffer.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int data[4] = {0}, in[4];
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task
        for (int i = 0; i < 4; i++)
            data[i] = i;
#pragma omp task
        MPI_Sendrecv(data, 4, MPI_INT, 1 - rank, 0, in, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* <- here */
    }
    MPI_Finalize();
}
