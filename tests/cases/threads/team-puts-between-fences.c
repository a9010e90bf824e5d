/* One thread makes the fences, with barriers round the team's puts.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: sum=1
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int slots[2] = {0}, values[2] = {0, 1};
    MPI_Win window;
    MPI_Win_create(slots, sizeof slots, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
#pragma omp parallel num_threads(2)
    for (int round = 0; round < 3; round++) {
#pragma omp single
        MPI_Win_fence(0, window);
        MPI_Put(&values[omp_get_thread_num()], 1, MPI_INT, 1 - rank, omp_get_thread_num(), 1, MPI_INT, window);
#pragma omp barrier
#pragma omp single
        MPI_Win_fence(0, window);
        printf("sum=%d\n", slots[0] + slots[1]);
#pragma omp barrier
    }
    MPI_Win_free(&window);
    MPI_Finalize();
}
