/* Every rank calls a barrier while it holds a lock on rank 0's window. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int *window;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);

    int shared = argc > 1 && strcmp(argv[1], "shared") == 0;
    MPI_Win_lock(shared ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_unlock(0, win);
    printf("rank %d is through\n", rank);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
