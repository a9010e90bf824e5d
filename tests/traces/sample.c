/* The program behind the sample traces: a little of all that a trace can hold, then a deadlock.
 * When the format changes, add a sample and keep the old ones:
 *     mpisim run -n 3 --trace format-N.trace sample.c
 */
#include <mpe.h>
#include <mpi.h>
#include <stdio.h>

static int large[8192];

static void exchange(int rank)
{
    int values[4] = {rank, 1, 2, 3};
    MPI_Datatype every_other;
    MPI_Type_vector(2, 1, 2, MPI_INT, &every_other);
    MPI_Type_commit(&every_other);
    if (rank > 0)
        MPI_Send(values, 1, every_other, 0, rank, MPI_COMM_WORLD);
    for (int i = 0; i < 2 && rank == 0; i++)
        MPI_Recv(values, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&every_other);

    static char space[sizeof large + MPI_BSEND_OVERHEAD];
    if (rank == 1) {
        MPI_Buffer_attach(space, sizeof space);
        MPI_Bsend(large, 8192, MPI_INT, 2, 3, MPI_COMM_WORLD);
    } else if (rank == 2) {
        MPI_Request request;
        MPI_Probe(1, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv(large, 8192, MPI_INT, 1, 3, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv)
{
    int rank, sum = 0;
    static int total;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPE_Init_log();
    MPE_Describe_state(1, 2, "exchange", "blue");
    MPE_Log_event(1, 0, "start");
    exchange(rank);
    MPE_Log_event(2, 0, "");

    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    printf("sum %d\n", sum);

    MPI_Win window;
    MPI_Win_create(&total, sizeof total, sizeof total, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Accumulate(&rank, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_unlock(0, window);

    MPI_Ssend(&rank, 1, MPI_INT, (rank + 1) % 3, 4, MPI_COMM_WORLD);
    MPI_Finalize();
    return 0;
}
