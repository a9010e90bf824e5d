/* Atomic calls from any thread need no further order.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: drawn=4
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    int counter = 0, one = 1;
    MPI_Win window;
    MPI_Win_create(&counter, sizeof counter, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
#pragma omp parallel num_threads(2)
    {
        int ticket;
        MPI_Fetch_and_op(&one, &ticket, MPI_INT, 0, 0, MPI_SUM, window);
        MPI_Win_flush(0, window);
        if (ticket > 3)
            abort();
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    printf("drawn=%d\n", counter);
    MPI_Finalize();
}
