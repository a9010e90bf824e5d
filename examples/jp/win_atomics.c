/* The accumulate calls are atomic for each element, so ranks may apply the same operation to
 * one place at once, which Put does not allow. Who draws which ticket, and who wins, may vary;
 * the totals do not.
 *
 * accumulate 系の関数は要素ごとに不可分（atomic）なので、Put と違い、複数のプロセスが同じ場所に
 * 同じ演算を同時に行ってよい。誰がどの番号を引き、誰が勝つかは実行ごとに変わりうるが、
 * 集計結果は変わらない。
 *
 * ranks: 3
 * verdict: ok
 * prints: sum 6, 3 tickets drawn that add up to 3, 1 winner
 */
#include <mpi.h>
#include <stdio.h>

enum { OWNER = 0, NOBODY = -1 };
enum { SUM, NEXT_TICKET, WINNER, SLOTS };

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int *window;
    MPI_Win win;
    MPI_Win_allocate(SLOTS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window,
                     &win);
    window[SUM] = window[NEXT_TICKET] = 0;
    window[WINNER] = NOBODY;

    const int term = rank + 1, one = 1, nobody = NOBODY;
    int ticket, earlier_winner;
    MPI_Win_fence(0, win);
    MPI_Accumulate(&term, 1, MPI_INT, OWNER, SUM, 1, MPI_INT, MPI_SUM, win);
    /* Both give back the old value. The swap happens only if that was NOBODY. */
    MPI_Fetch_and_op(&one, &ticket, MPI_INT, OWNER, NEXT_TICKET, MPI_SUM, win);
    MPI_Compare_and_swap(&rank, &nobody, &earlier_winner, MPI_INT, OWNER, WINNER, win);
    MPI_Win_fence(0, win);

    int seen[SLOTS]; /* With MPI_NO_OP it only reads. */
    MPI_Get_accumulate(NULL, 0, MPI_INT, seen, SLOTS, MPI_INT, OWNER, 0, SLOTS, MPI_INT, MPI_NO_OP,
                       win);
    MPI_Win_fence(0, win);

    int won = earlier_winner == NOBODY, winners, ticket_sum;
    MPI_Reduce(&won, &winners, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&ticket, &ticket_sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("sum %d, %d tickets drawn that add up to %d, %d winner\n", seen[SUM],
               seen[NEXT_TICKET], ticket_sum, winners);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
