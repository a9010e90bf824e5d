/* A mistake: rank 0 reads the buffer of an MPI_Get before the closing fence. The simulator
 * shows the old value there. Another library may happen to show the new one, which hides the
 * mistake; mpisim check finds it.
 *
 * 誤りの例。ランク 0 が、後ろの fence より前に MPI_Get のバッファを読んでいる。シミュレータでは
 * 古い値が見える。ライブラリによっては偶然新しい値が見えて誤りに気付かないが、mpisim check なら
 * 検出できる。
 *
 * ranks: 2
 * verdict: ok
 * prints: after the closing fence: 11
 * check: buffer-in-use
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

    int *window;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);
    *window = 10 + rank;

    int got = 0;
    MPI_Win_fence(0, win);
    if (rank == 0) {
        MPI_Get(&got, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        printf("before the closing fence: %d\n", got); /* Wrong: MPI_Get still owns it. */
    }
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("after the closing fence: %d\n", got);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
