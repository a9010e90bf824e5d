/* MPI_Bcast copies the root's buffer to every rank. All ranks make the same call, with the same
 * root.
 *
 * MPI_Bcast は root のバッファを全プロセスにコピーする。全プロセスが同じ root を指定して同じ
 * 関数を呼ぶ。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 buf after: 20 21
 */
#include <mpi.h>
#include <stdio.h>

enum { ROOT = 1, N = 2 };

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
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    int buf[N] = {10 * (rank + 1), 10 * (rank + 1) + 1};
    show(rank, "buf before", buf, N);
    MPI_Bcast(buf, N, MPI_INT, ROOT, MPI_COMM_WORLD);
    show(rank, "buf after", buf, N);

    MPI_Finalize();
    return 0;
}
