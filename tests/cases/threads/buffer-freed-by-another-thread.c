/* Only a sleep keeps the buffer until it has been sent.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    int *data = calloc(4, sizeof *data);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
        MPI_Bcast(data, 4, MPI_INT, 0, MPI_COMM_WORLD);
    } else {
        sleep(1);
        free(data); /* <- here */
    }
    MPI_Finalize();
}
