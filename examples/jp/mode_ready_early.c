/* A mistake: MPI_Rsend starts before its receive is posted. That is erroneous, although many
 * libraries deliver the message anyway. mode_ready.c has the right form.
 *
 * 誤りの例。受信が発行される前に MPI_Rsend を開始している。多くのライブラリではそのまま
 * 届いてしまうが、規格上は誤りである。正しい書き方は mode_ready.c を参照。
 *
 * ranks: 2
 * verdict: invalid-argument
 * real: no, since a real run cannot see when the receive was posted
 */
#include <mpi.h>
#include <stdio.h>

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

    int buf[2] = {10, 20};
    if (rank == 0)
        MPI_Rsend(buf, 2, MPI_INT, 1, 9, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD); /* On the wrong side of both calls. */
    if (rank == 1) {
        MPI_Recv(buf, 2, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("rank 1 received %d %d\n", buf[0], buf[1]);
    }

    MPI_Finalize();
    return 0;
}
