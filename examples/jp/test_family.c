/* The test calls return at once and say whether anything completed, so a rank can do other work
 * between them. MPI_Testsome has no flag: a count of 0 means "nothing yet".
 *
 * Test 関数はすぐに復帰して完了したかどうかを返すので、合間に別の処理ができる。
 * MPI_Testsome には flag がなく、個数 0 が「まだ完了していない」ことを表す。
 *
 * ranks: 3
 * verdict: ok
 * prints: MPI_Testsome: request 1 brought 23
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 3, SENDERS = RANKS - 1, ROUNDS = 4 };

static void post_receives(int tag, int *values, MPI_Request *requests)
{
    for (int i = 0; i < SENDERS; i++)
        MPI_Irecv(&values[i], 1, MPI_INT, i + 1, tag, MPI_COMM_WORLD, &requests[i]);
}

static void collect(void)
{
    int values[SENDERS], flag, index, indices[SENDERS], count;
    MPI_Request requests[SENDERS];

    post_receives(0, values, requests);
    for (int i = 0; i < SENDERS; i++) {
        for (flag = 0; !flag;)
            MPI_Test(&requests[i], &flag, MPI_STATUS_IGNORE);
        printf("MPI_Test: request %d brought %d\n", i, values[i]);
    }

    post_receives(1, values, requests);
    for (flag = 0; !flag;)
        MPI_Testall(SENDERS, requests, &flag, MPI_STATUSES_IGNORE);
    printf("MPI_Testall: %d and %d\n", values[0], values[1]);

    post_receives(2, values, requests);
    for (int done = 0; done < SENDERS; done++) {
        for (flag = 0; !flag;)
            MPI_Testany(SENDERS, requests, &index, &flag, MPI_STATUS_IGNORE);
        printf("MPI_Testany: request %d brought %d\n", index, values[index]);
    }

    post_receives(3, values, requests);
    for (int done = 0; done < SENDERS; done += count) {
        MPI_Testsome(SENDERS, requests, &count, indices, MPI_STATUSES_IGNORE);
        for (int i = 0; i < count; i++)
            printf("MPI_Testsome: request %d brought %d\n", indices[i], values[indices[i]]);
    }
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

    if (rank == 0) {
        collect();
    } else {
        for (int tag = 0; tag < ROUNDS; tag++) {
            int value = 10 * rank + tag;
            MPI_Send(&value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD);
        }
    }

    MPI_Finalize();
    return 0;
}
