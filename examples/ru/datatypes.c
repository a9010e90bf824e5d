/* A message is counted in elements of an MPI datatype, not in bytes, so that MPI can convert it
 * between unlike machines. It does not convert between types: both sides must name the same
 * one. A datatype of our own can describe scattered data, here a matrix's column.
 *
 * Длина сообщения задаётся в элементах типа данных MPI, а не в байтах, чтобы в неоднородной
 * среде MPI мог преобразовать их представление. Один тип в другой он не преобразует: обе
 * стороны должны указать один и тот же. Пользовательский тип описывает данные, лежащие не
 * подряд, — здесь столбец матрицы.
 *
 * ranks: 2
 * verdict: ok
 * prints: received 3 floats: 2 5 8
 */
#include <mpi.h>
#include <stdio.h>

enum { SIDE = 3, ROOM = 10 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    if (rank == 0) {
        const float matrix[SIDE][SIDE] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
        MPI_Datatype column;
        MPI_Type_vector(SIDE, 1, SIDE, MPI_FLOAT, &column);
        MPI_Type_commit(&column);
        MPI_Send(&matrix[0][1], 1, column, 1, 0, MPI_COMM_WORLD);
        MPI_Type_free(&column);
    } else if (rank == 1) {
        /* The message is three floats, however they lay in the sender's memory. */
        float values[ROOM];
        MPI_Status status;
        int count;
        MPI_Recv(values, ROOM, MPI_FLOAT, 0, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_FLOAT, &count);
        printf("received %d floats: %g %g %g\n", count, values[0], values[1], values[2]);
    }

    MPI_Finalize();
    return 0;
}
