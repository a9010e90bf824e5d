/* MPI_Rget and MPI_Rput return a request, so one transfer can be completed on its own. They are
 * allowed only in a passive target epoch. Waiting for an Rget means that the data is here;
 * waiting for an Rput means only that its buffer is free again.
 *
 * MPI_Rget と MPI_Rput は request を返すので、転送を 1 つずつ完了できる。使えるのは受動的同期の
 * epoch 内だけである。Rget の完了はデータの到着を意味するが、Rput の完了は origin 側の
 * バッファを再利用できることしか意味しない。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 window after: 20 40 60
 */
#include <mpi.h>
#include <stdio.h>

enum { TARGET = 1, N = 3 };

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

    int *window;
    MPI_Win win;
    MPI_Win_allocate(N * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window, &win);
    if (rank == TARGET) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, TARGET, 0, win);
        for (int i = 0; i < N; i++)
            window[i] = 10 * (i + 1);
        show(rank, "window before", window, N);
        MPI_Win_unlock(TARGET, win);
    }
    MPI_Barrier(MPI_COMM_WORLD);

    if (rank == 0) {
        int values[N], doubled;
        MPI_Request gets[N], put;
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, TARGET, 0, win);
        for (int i = 0; i < N; i++)
            MPI_Rget(&values[i], 1, MPI_INT, TARGET, i, 1, MPI_INT, win, &gets[i]);
        for (int i = 0; i < N; i++) {
            MPI_Wait(&gets[i], MPI_STATUS_IGNORE); /* The later ones may still be under way. */
            doubled = 2 * values[i];
            MPI_Rput(&doubled, 1, MPI_INT, TARGET, i, 1, MPI_INT, win, &put);
            MPI_Wait(&put, MPI_STATUS_IGNORE); /* The next round overwrites doubled. */
        }
        MPI_Win_unlock(TARGET, win); /* Only now are the puts sure to have arrived. */
        show(rank, "got", values, N);
    }

    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == TARGET) {
        MPI_Win_lock(MPI_LOCK_SHARED, TARGET, 0, win);
        show(rank, "window after", window, N);
        MPI_Win_unlock(TARGET, win);
    }

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
