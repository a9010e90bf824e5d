/* MPI_Pack copies values of different types into one buffer, to travel as one message.
 * MPI_Unpack takes them out in the same order. Each call moves the position on.
 *
 * MPI_Pack は型の異なるデータを 1 つのバッファに詰め、1 通のメッセージで送れるようにする。
 * MPI_Unpack は同じ順序で取り出す。どちらも呼び出すたびに position が進む。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 unpacked 0.1 0.2 and 11 12 13
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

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

    /* Upper bounds: the packed form is the library's own, and may be longer than the data. */
    int float_bytes, int_bytes;
    MPI_Pack_size(2, MPI_FLOAT, MPI_COMM_WORLD, &float_bytes);
    MPI_Pack_size(3, MPI_INT, MPI_COMM_WORLD, &int_bytes);
    int room = float_bytes + int_bytes, position = 0;
    char *packed = malloc(room);

    if (rank == 0) {
        const float reals[2] = {0.1F, 0.2F};
        const int ints[3] = {11, 12, 13};
        MPI_Pack(reals, 2, MPI_FLOAT, packed, room, &position, MPI_COMM_WORLD);
        printf("rank 0 position after 2 floats: %d\n", position);
        MPI_Pack(ints, 3, MPI_INT, packed, room, &position, MPI_COMM_WORLD);
        printf("rank 0 position after 3 ints: %d\n", position);
        MPI_Send(packed, position, MPI_PACKED, 1, 9, MPI_COMM_WORLD);
    } else if (rank == 1) {
        float reals[2];
        int ints[3];
        MPI_Recv(packed, room, MPI_PACKED, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Unpack(packed, room, &position, reals, 2, MPI_FLOAT, MPI_COMM_WORLD);
        MPI_Unpack(packed, room, &position, ints, 3, MPI_INT, MPI_COMM_WORLD);
        printf("rank 1 unpacked %g %g and %d %d %d\n", reals[0], reals[1], ints[0], ints[1],
               ints[2]);
    }

    free(packed);

    MPI_Finalize();
    return 0;
}
