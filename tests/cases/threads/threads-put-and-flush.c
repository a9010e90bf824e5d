/* Each thread puts into a place of its own, flushes, and then tells its partner.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=6
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int *slots, seen[3];
    MPI_Win window;
    MPI_Win_allocate(3 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &slots, &window);
    MPI_Win_lock_all(0, window);
#pragma omp parallel num_threads(3)
    {
        int own = omp_get_thread_num(), value = own + 1;
        MPI_Put(&value, 1, MPI_INT, 1 - rank, own, 1, MPI_INT, window);
        usleep(100);
        MPI_Win_flush(1 - rank, window);
        value = 0;
        MPI_Sendrecv(NULL, 0, MPI_INT, 1 - rank, own, NULL, 0, MPI_INT, 1 - rank, own, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Win_sync(window);
        seen[own] = slots[own];
    }
    MPI_Win_unlock_all(window);
    printf("sum=%d\n", seen[0] + seen[1] + seen[2]);
    MPI_Win_free(&window);
    MPI_Finalize();
}
