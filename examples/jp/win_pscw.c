/* Active target between chosen ranks only. The target's exposure epoch runs from MPI_Win_post
 * to MPI_Win_wait, and each origin's access epoch from MPI_Win_start to MPI_Win_complete. Rank
 * 3 takes no part in either, as it would have to in a fence.
 *
 * 相手を限定した能動的同期。target 側は MPI_Win_post から MPI_Win_wait までが exposure epoch、
 * origin 側は MPI_Win_start から MPI_Win_complete までが access epoch になる。fence と違い、
 * 無関係なランク 3 は同期に加わらなくてよい。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 0 window after MPI_Win_wait: 101 102
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ORIGINS = 2 };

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

    const int target = 0, origins[ORIGINS] = {1, 2};
    int *window;
    MPI_Win win;
    MPI_Win_allocate(rank == target ? ORIGINS * sizeof(int) : 0, sizeof(int), MPI_INFO_NULL,
                     MPI_COMM_WORLD, &window, &win);
    MPI_Group everyone, partners;
    MPI_Win_get_group(win, &everyone);

    if (rank == target) {
        window[0] = window[1] = 0;
        printf("rank %d window before MPI_Win_post: %d %d\n", rank, window[0], window[1]);
        MPI_Group_incl(everyone, ORIGINS, origins, &partners);
        MPI_Win_post(partners, 0, win);
        MPI_Win_wait(win); /* Returns when both origins' data has arrived. */
        printf("rank %d window after MPI_Win_wait: %d %d\n", rank, window[0], window[1]);
        MPI_Group_free(&partners);
    } else if (rank <= ORIGINS) {
        int value = 100 + rank;
        MPI_Group_incl(everyone, 1, &target, &partners);
        MPI_Win_start(partners, 0, win);
        MPI_Put(&value, 1, MPI_INT, target, rank - 1, 1, MPI_INT, win);
        MPI_Win_complete(win); /* Now value may be changed, but it need not have arrived. */
        printf("rank %d put %d\n", rank, value);
        MPI_Group_free(&partners);
    }

    MPI_Group_free(&everyone);
    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
