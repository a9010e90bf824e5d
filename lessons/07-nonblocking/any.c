#include <mpi.h>
#include <stdio.h>

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0) {
        int values[2], index;
        MPI_Request requests[2];
        MPI_Irecv(&values[0], 1, MPI_INT, 1, 9, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&values[1], 1, MPI_INT, 2, 9, MPI_COMM_WORLD, &requests[1]);
        for (int done = 0; done < 2; done++) {
            MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
            printf("%s: index %d\n", done == 0 ? "first" : "second", index);
        }
    } else if (rank <= 2) {
        compute(rank == 1 ? 300 : 100);
        MPI_Send(&rank, 1, MPI_INT, 0, 9, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
