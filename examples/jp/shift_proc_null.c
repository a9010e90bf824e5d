/* A shift along a line. A send to or a receive from MPI_PROC_NULL returns at once and does
 * nothing, so the ends need no code of their own. Sending first is safe here only because the
 * last rank has nobody to wait for; without buffering the transfers run one after another.
 *
 * シフト通信。MPI_PROC_NULL を相手にした送受信は何もせずすぐ復帰するので、両端のプロセスを
 * 場合分けしなくてよい。先に送信しても安全なのは、最後のプロセスが誰も待たないからである。
 * バッファリングされない場合、転送は逐次的になる。
 *
 * ranks: 3
 * verdict: ok
 * prints: rank 0 has no left neighbour: rbuf is still -1
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int left = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int right = rank < size - 1 ? rank + 1 : MPI_PROC_NULL;
    int sbuf = 100 + rank, rbuf = -1;
    MPI_Status status;
    MPI_Send(&sbuf, 1, MPI_INT, right, 1, MPI_COMM_WORLD);
    MPI_Recv(&rbuf, 1, MPI_INT, left, 1, MPI_COMM_WORLD, &status);

    if (status.MPI_SOURCE == MPI_PROC_NULL)
        printf("rank %d has no left neighbour: rbuf is still %d\n", rank, rbuf);
    else
        printf("rank %d received %d\n", rank, rbuf);

    MPI_Finalize();
    return 0;
}
