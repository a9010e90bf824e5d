/* C11 threads are started and joined in rounds, and use the same stacks again.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: done
 */
#include <mpi.h>
#include <stdio.h>
#include <threads.h>

static int rank;

static int exchange(void *tag)
{
    int out = rank, in;
    MPI_Request request;
    MPI_Irecv(&in, 1, MPI_INT, 1 - rank, *(int *)tag, MPI_COMM_WORLD, &request);
    MPI_Send(&out, 1, MPI_INT, 1 - rank, *(int *)tag, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return in;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int round = 0; round < 20; round++) {
        thrd_t threads[3];
        int tags[3] = {0, 1, 2}, result;
        for (int i = 0; i < 3; i++)
            thrd_create(&threads[i], exchange, &tags[i]);
        for (int i = 0; i < 3; i++)
            thrd_join(threads[i], &result);
    }
    printf("done\n");
    MPI_Finalize();
}
