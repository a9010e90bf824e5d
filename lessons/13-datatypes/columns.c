#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 3 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (rank == 0) {
        int first = argc > 1 ? atoi(argv[1]) : 42, matrix[ROWS][size];
        for (int row = 0; row < ROWS; row++)
            for (int col = 0; col < size; col++)
                matrix[row][col] = first + 10 * row + col;

        MPI_Datatype column;
        MPI_Type_contiguous(ROWS, MPI_INT, &column);
        for (int other = 1; other < size; other++)
            MPI_Send(&matrix[0][other], 1, column, other, 0, MPI_COMM_WORLD);
        MPI_Type_free(&column);
    } else {
        int mine[ROWS];
        MPI_Recv(mine, ROWS, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("column %d: %d %d %d\n", rank, mine[0], mine[1], mine[2]);
    }

    MPI_Finalize();
    return 0;
}
