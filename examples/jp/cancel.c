/* MPI_Cancel only asks. The request must still be completed, and its status then says whether
 * it was cancelled or had already taken a message.
 *
 * MPI_Cancel は取消しを要求するだけである。request はその後も完了させる必要があり、取り
 * 消せたか、すでに受信していたかは status で調べる。
 *
 * ranks: 2
 * verdict: ok
 * prints: tag 8: cancelled
 */
#include <mpi.h>
#include <stdio.h>

enum { NEVER_SENT = 8, SENT = 9 };

static void cancel(MPI_Request *request, int tag, const int *value)
{
    MPI_Status status;
    int cancelled;
    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    if (cancelled)
        printf("tag %d: cancelled\n", tag);
    else
        printf("tag %d: too late, received %d\n", tag, *value);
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

    int value = 100 + rank;
    if (rank == 0) {
        MPI_Request request;
        MPI_Irecv(&value, 1, MPI_INT, 1, NEVER_SENT, MPI_COMM_WORLD, &request);
        cancel(&request, NEVER_SENT, &value);

        MPI_Irecv(&value, 1, MPI_INT, 1, SENT, MPI_COMM_WORLD, &request);
        for (int arrived = 0; !arrived;) /* Unlike MPI_Test, this keeps the request. */
            MPI_Request_get_status(request, &arrived, MPI_STATUS_IGNORE);
        cancel(&request, SENT, &value);
    } else if (rank == 1) {
        MPI_Send(&value, 1, MPI_INT, 0, SENT, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
