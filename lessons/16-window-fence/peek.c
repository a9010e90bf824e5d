/* Rank 0 looks at the buffer of an MPI_Get twice. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int *window, got = 0;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);
    *window = 10 + rank;

    MPI_Win_fence(0, win);
    if (rank == 0) {
        MPI_Get(&got, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        printf("first look: %d\n", got);
    }
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("second look: %d\n", got);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
