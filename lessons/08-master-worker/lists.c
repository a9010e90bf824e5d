#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int number = argc > 1 ? atoi(argv[1]) : 42;
    if (rank == 0) {
        for (int i = 1; i < size; i++) {
            int worker = i, count = 2;
            int *list = malloc(count * sizeof(int));
            MPI_Recv(list, count, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            printf("worker %d sent %d numbers, the last is %d\n", worker, count, list[count - 1]);
            free(list);
        }
    } else {
        int count = number + rank;
        int *list = malloc(count * sizeof(int));
        for (int i = 0; i < count; i++)
            list[i] = rank * i;
        MPI_Send(list, count, MPI_INT, 0, 0, MPI_COMM_WORLD);
        free(list);
    }

    MPI_Finalize();
    return 0;
}
