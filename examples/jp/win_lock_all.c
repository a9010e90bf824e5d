/* MPI_Win_lock_all opens one access epoch to all ranks, with shared locks; it is not
 * collective. Within it, flushes complete the transfers: MPI_Win_flush_local at the origin
 * only, MPI_Win_flush and MPI_Win_flush_all at the target too.
 *
 * MPI_Win_lock_all は全プロセスへの access epoch を共有ロックで開始する（集団呼出しではない）。
 * epoch 内の転送は flush で完了させる。MPI_Win_flush_local は origin 側だけで、MPI_Win_flush と
 * MPI_Win_flush_all は target 側でも完了させる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 2 window after: 12 22 32 42
 */
#include <mpi.h>
#include <stdio.h>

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

    int *window;
    MPI_Win win;
    MPI_Win_allocate(size * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);

    MPI_Win_lock_all(0, win);
    for (int i = 0; i < size; i++)
        window[i] = 0;
    show(rank, "window before", window, size);
    MPI_Win_sync(win); /* Our stores reach the window before anyone is let in. */
    MPI_Barrier(MPI_COMM_WORLD);

    int value;
    for (int target = 0; target < size; target++) {
        value = 10 * (rank + 1) + target;
        MPI_Put(&value, 1, MPI_INT, target, rank, 1, MPI_INT, win);
        MPI_Win_flush_local(target, win); /* The next round overwrites value. */
    }
    MPI_Win_flush_all(win);      /* Our data has arrived everywhere, */
    MPI_Barrier(MPI_COMM_WORLD); /* so has everyone else's, */
    MPI_Win_sync(win);           /* and our loads will see it. */
    show(rank, "window after", window, size);
    MPI_Win_unlock_all(win);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
