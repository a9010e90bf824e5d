/* Makes one of each object whose cost could grow with the size of the job. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size, cell = 0;
    MPI_Comm shuffled, workers;
    MPI_Group everyone, all_but_one;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank * 7919 % 1009, &shuffled);
    MPI_Comm_group(MPI_COMM_WORLD, &everyone);
    MPI_Group_excl(everyone, 1, (int[]){size / 2}, &all_but_one);
    MPI_Comm_create(MPI_COMM_WORLD, all_but_one, &workers);
    MPI_Win_create(&cell, sizeof cell, sizeof cell, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    MPI_Put(&rank, 1, MPI_INT, (rank + 1) % size, 0, 1, MPI_INT, window);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    if (rank == 0)
        printf("result=%d\n", cell);
    if (workers != MPI_COMM_NULL)
        MPI_Comm_free(&workers);
    MPI_Group_free(&all_but_one);
    MPI_Group_free(&everyone);
    MPI_Comm_free(&shuffled);
    MPI_Finalize();
    return 0;
}
