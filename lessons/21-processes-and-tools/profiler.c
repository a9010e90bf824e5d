/* A profiler that counts the bytes that each rank sends with MPI_Send and MPI_Ssend. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static long bytes_sent;

static void count_bytes(int count, MPI_Datatype type)
{
    bytes_sent += count * sizeof type;
}

int MPI_Send(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm)
{
    count_bytes(count, type);
    return PMPI_Send(buf, count, type, dest, tag, comm);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int letters = argc > 1 ? atoi(argv[1]) : 10;

    char *text = calloc(letters, 1);
    double numbers[2] = {0};
    if (rank == 0) {
        for (int other = 1; other < size; other++) {
            MPI_Send(text, letters, MPI_CHAR, other, 0, MPI_COMM_WORLD);
            MPI_Recv(numbers, 2, MPI_DOUBLE, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
    } else {
        MPI_Recv(text, letters, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Ssend(numbers, 2, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
    }
    printf("rank %d sent %ld bytes\n", rank, bytes_sent);
    free(text);

    MPI_Finalize();
    return 0;
}
