/* One array may not be passed as both send and receive buffer; MPI_IN_PLACE says that the data
 * is already where it belongs. Who passes it, and in place of which buffer, depends on the
 * call.
 *
 * 同じ配列を送信バッファと受信バッファの両方に指定してはならない。共通化するには
 * MPI_IN_PLACE を使う。どのプロセスがどちらのバッファに指定するかは関数によって異なる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 after Gather: 11 22 33 44
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 1 };

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    /* Allreduce: every rank, in place of the send buffer. The result replaces the input. */
    int sum = rank + 1;
    show(rank, "before Allreduce", &sum, 1);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    show(rank, "after Allreduce", &sum, 1);

    if (rank == ROOT) {
        int all[RANKS] = {10, 20, 30, 40};
        show(rank, "before Scatter", all, RANKS);
        /* Scatter: the root only, in place of the receive buffer. Its block stays in all[ROOT]. */
        MPI_Scatter(all, 1, MPI_INT, MPI_IN_PLACE, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
        all[ROOT] += rank + 1;
        /* Gather: the root only, in place of the send buffer. */
        MPI_Gather(MPI_IN_PLACE, 1, MPI_INT, all, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
        show(rank, "after Gather", all, RANKS);
    } else {
        int mine;
        MPI_Scatter(NULL, 1, MPI_INT, &mine, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
        show(rank, "after Scatter", &mine, 1);
        mine += rank + 1;
        MPI_Gather(&mine, 1, MPI_INT, NULL, 1, MPI_INT, ROOT, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
