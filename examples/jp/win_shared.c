/* A shared window is memory that the processes of one node all reach by ordinary loads and
 * stores. They are still separate processes, not threads, so each may see it at a different
 * address.
 *
 * 共有ウィンドウは、同じノードのプロセスが通常の読み書きでアクセスできるメモリである。
 * 共有するのはスレッドではなくプロセスなので、見えるアドレスはプロセスごとに異なりうる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 reads: 100 101 102 103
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
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    MPI_Comm node;
    int node_size;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &node_size);

    int *mine, *all, unit;
    MPI_Aint bytes;
    MPI_Win win;
    MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, node, &mine, &win);
    /* By default the parts lie one after another, so the first leads to all of them. */
    MPI_Win_shared_query(win, 0, &bytes, &unit, &all);

    MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
    *mine = 100 + rank;
    /* The barrier orders the processes; the syncs order their stores and loads around it. */
    MPI_Win_sync(win);
    MPI_Barrier(node);
    MPI_Win_sync(win);
    show(rank, "reads", all, node_size);
    MPI_Win_unlock_all(win);

    MPI_Win_free(&win);
    MPI_Comm_free(&node);

    MPI_Finalize();
    return 0;
}
