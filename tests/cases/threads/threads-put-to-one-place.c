/* Both threads put into the same element.
 * ranks: 2
 * verdict: rma-race
 * flags: -fopenmp
 */
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int slot = 0, values[2] = {0, 1};
    MPI_Win window;
    MPI_Win_create(&slot, sizeof slot, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
#pragma omp parallel num_threads(2)
    MPI_Put(&values[omp_get_thread_num()], 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window); /* <- here */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
    MPI_Finalize();
}
