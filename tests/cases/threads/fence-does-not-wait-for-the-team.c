/* The closing fence has no barrier of the threads before it.
 * ranks: 2
 * verdict: rma-sync|rma-race
 * flags: -fopenmp
 * says: thread
 */
#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int slots[2] = {0}, values[2] = {0, 1};
    MPI_Win window;
    MPI_Win_create(slots, sizeof slots, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
#pragma omp parallel num_threads(2)
    {
        MPI_Put(&values[omp_get_thread_num()], 1, MPI_INT, 1 - rank, omp_get_thread_num(), 1, MPI_INT, window); /* <- here */
#pragma omp master
        {
            sleep(1);
            MPI_Win_fence(0, window); /* <- here */
        }
    }
    MPI_Win_free(&window);
    MPI_Finalize();
}
