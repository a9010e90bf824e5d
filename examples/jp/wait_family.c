/* Four ways to wait: for one given request, for all, for any one, and for at least one. A
 * completed request becomes MPI_REQUEST_NULL, which later calls pass over.
 *
 * Wait 関数の 4 つの形。指定した 1 つ、全部（all）、どれか 1 つ（any）、1 つ以上（some）の
 * 完了を待つ。完了した request は MPI_REQUEST_NULL になり、以後の呼出しでは無視される。
 *
 * ranks: 3
 * verdict: ok
 * prints: MPI_Waitsome: request 1 brought 23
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
    int values[SENDERS], index, indices[SENDERS], count;
    MPI_Request requests[SENDERS];

    post_receives(0, values, requests);
    for (int i = 0; i < SENDERS; i++) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        printf("MPI_Wait: request %d brought %d\n", i, values[i]);
    }

    post_receives(1, values, requests);
    MPI_Waitall(SENDERS, requests, MPI_STATUSES_IGNORE);
    printf("MPI_Waitall: %d and %d\n", values[0], values[1]);

    post_receives(2, values, requests);
    for (int done = 0; done < SENDERS; done++) {
        MPI_Waitany(SENDERS, requests, &index, MPI_STATUS_IGNORE);
        printf("MPI_Waitany: request %d brought %d\n", index, values[index]);
    }

    post_receives(3, values, requests);
    for (int done = 0; done < SENDERS; done += count) {
        MPI_Waitsome(SENDERS, requests, &count, indices, MPI_STATUSES_IGNORE);
        for (int i = 0; i < count; i++)
            printf("MPI_Waitsome: request %d brought %d\n", indices[i], values[indices[i]]);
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
