/* Every rank puts a different card into its slot of every window. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 100;

    int *window;
    MPI_Win win;
    MPI_Win_allocate(size * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);

    int card;
    MPI_Win_fence(0, win);
    for (int target = 0; target < size; target++) {
        card = base + 10 * rank + target;
        MPI_Put(&card, 1, MPI_INT, target, rank, 1, MPI_INT, win);
    }
    MPI_Win_fence(0, win);

    for (int origin = 0; origin < size; origin++)
        printf("rank %d has %d from rank %d\n", rank, window[origin], origin);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
