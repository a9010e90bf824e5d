/* Passive target: only the origin synchronises, and its access epoch runs from MPI_Win_lock to
 * MPI_Win_unlock. Every rank adds to a total on rank 0. The exclusive lock keeps the others out
 * between the read and the write.
 *
 * 受動的同期。同期関数を呼ぶのは origin 側だけで、MPI_Win_lock から MPI_Win_unlock までが
 * access epoch になる。各プロセスがランク 0 の合計に加算する。排他ロックにより、読み出しと書き
 * 込みの間に他のプロセスは割り込めない。
 *
 * ranks: 3
 * verdict: ok
 * prints: total after: 6
 */
#include <mpi.h>
#include <stdio.h>

enum { OWNER = 0 };

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int *total;
    MPI_Win win;
    MPI_Win_allocate(rank == OWNER ? sizeof(int) : 0, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD,
                     &total, &win);
    if (rank == OWNER) {
        /* The owner locks too, so that its own loads and stores agree with the transfers. */
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, OWNER, 0, win);
        *total = 0;
        printf("total before: %d\n", *total);
        MPI_Win_unlock(OWNER, win);
    }
    MPI_Barrier(MPI_COMM_WORLD); /* A lock excludes, but does not say who goes first. */

    int value;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, OWNER, 0, win);
    MPI_Get(&value, 1, MPI_INT, OWNER, 0, 1, MPI_INT, win);
    MPI_Win_flush(OWNER, win); /* Completes the Get without giving up the lock. */
    value += rank + 1;
    MPI_Put(&value, 1, MPI_INT, OWNER, 0, 1, MPI_INT, win);
    MPI_Win_unlock(OWNER, win);
    printf("rank %d added %d\n", rank, rank + 1);

    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == OWNER) {
        MPI_Win_lock(MPI_LOCK_SHARED, OWNER, 0, win);
        printf("total after: %d\n", *total);
        MPI_Win_unlock(OWNER, win);
    }

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
