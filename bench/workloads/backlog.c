/* A deep unexpected queue, received in reverse order.  Argument: messages. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, count = atoi(argv[1]), wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int tag = 0; tag < count && rank == 0; tag++)
        MPI_Send(&tag, 1, MPI_INT, 1, tag, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int tag = count - 1, value; tag >= 0 && rank == 1; tag--) {
        MPI_Recv(&value, 1, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        wrong |= value != tag;
    }
    MPI_Finalize();
    return wrong;
}
