/* Active target with MPI_Win_fence, which all ranks call. Between two fences each rank is in an
 * access epoch and an exposure epoch at once. Put and Get only start a transfer: the data is
 * sure to be there only after the closing fence.
 *
 * MPI_Win_fence による能動的同期。全プロセスが呼び、2 つの fence の間が access epoch と
 * exposure epoch を兼ねる。Put と Get は転送を開始するだけで、データの到着が保証されるのは
 * 後ろの fence の後である。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 window after: 100 11, got 12
 */
#include <mpi.h>
#include <stdio.h>

enum { INBOX, ON_OFFER, SLOTS };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int right = (rank + 1) % size;
    int *window;
    MPI_Win win;
    MPI_Win_allocate(SLOTS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window,
                     &win);
    window[INBOX] = 0;
    window[ON_OFFER] = 10 + rank;
    printf("rank %d window before: %d %d\n", rank, window[INBOX], window[ON_OFFER]);

    int gift = 100 + rank, got = 0;
    MPI_Win_fence(0, win);
    /* Different slots, because nothing orders the transfers within an epoch. */
    MPI_Put(&gift, 1, MPI_INT, right, INBOX, 1, MPI_INT, win);
    MPI_Get(&got, 1, MPI_INT, right, ON_OFFER, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    printf("rank %d window after: %d %d, got %d\n", rank, window[INBOX], window[ON_OFFER], got);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
