/* A message that is longer than its receive is an error, MPI_ERR_TRUNCATE. When the length is
 * not known, MPI_Probe gives the status without receiving, and the buffer can be made to fit.
 *
 * 受信側の count より長いメッセージはエラー（MPI_ERR_TRUNCATE）になる。長さが分からないときは、
 * MPI_Probe で受信せずに status だけを取得し、必要な大きさのバッファを確保する。
 *
 * ranks: 3
 * verdict: ok
 * prints: rank 2 sent 4 ints, the last is 203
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

    if (rank == 0) {
        for (int i = 1; i < size; i++) {
            MPI_Status status;
            int count, *rbuf;
            MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_INT, &count);
            MPI_Alloc_mem(count * sizeof(int), MPI_INFO_NULL, &rbuf); /* The pointer's address. */
            /* No wildcards here: they could match another message than the one probed. */
            MPI_Recv(rbuf, count, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
            printf("rank %d sent %d ints, the last is %d\n", status.MPI_SOURCE, count,
                   rbuf[count - 1]);
            MPI_Free_mem(rbuf);
        }
    } else {
        int count = 2 * rank, *sbuf = malloc(count * sizeof(int));
        for (int i = 0; i < count; i++)
            sbuf[i] = 100 * rank + i;
        MPI_Send(sbuf, count, MPI_INT, 0, 9, MPI_COMM_WORLD);
        free(sbuf);
    }

    MPI_Finalize();
    return 0;
}
