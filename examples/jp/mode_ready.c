/* MPI_Rsend promises that the matching receive is already posted, so MPI may skip the
 * handshake. The program must make that true: here the receiver posts MPI_Irecv and then says
 * so.
 *
 * Ready モードの MPI_Rsend は、対応する受信が発行済みであることを前提とするので、MPI は
 * ハンドシェイクを省略できる。この前提を保証するのはプログラムの責任である。この例では受信側が
 * MPI_Irecv を発行してから送信側に知らせる。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 received 10 20
 */
#include <mpi.h>
#include <stdio.h>

enum { READY_TAG = 8, DATA_TAG = 9 };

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
        const int sbuf[2] = {10, 20};
        MPI_Recv(NULL, 0, MPI_INT, 1, READY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Rsend(sbuf, 2, MPI_INT, 1, DATA_TAG, MPI_COMM_WORLD);
    } else if (rank == 1) {
        int rbuf[2];
        MPI_Request request;
        MPI_Irecv(rbuf, 2, MPI_INT, 0, DATA_TAG, MPI_COMM_WORLD, &request);
        MPI_Send(NULL, 0, MPI_INT, 0, READY_TAG, MPI_COMM_WORLD);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        printf("rank 1 received %d %d\n", rbuf[0], rbuf[1]);
    }

    MPI_Finalize();
    return 0;
}
