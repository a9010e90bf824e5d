/* Cost of one operation on 2 ranks.  Arguments: allreduce, bcast or strided; repetitions; bytes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank, count;
static double *data, *result;
static MPI_Datatype every_other;

static void allreduce(int round)
{
    (void)round;
    MPI_Allreduce(data, result, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/* The root alternates, or it would only queue messages and run ahead. */
static void bcast(int round)
{
    MPI_Bcast(data, count, MPI_DOUBLE, round % 2, MPI_COMM_WORLD);
}

static void strided(int round)
{
    if (rank == round % 2)
        MPI_Send(data, 1, every_other, 1 - rank, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(data, 1, every_other, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    void (*operation)(int) = *argv[1] == 'a' ? allreduce : *argv[1] == 'b' ? bcast : strided;
    int repetitions = atoi(argv[2]);
    count = atoi(argv[3]) / (int)sizeof *data;
    data = malloc(2 * (size_t)count * sizeof *data);
    result = malloc((size_t)count * sizeof *result);
    for (int i = 0; i < 2 * count; i++)
        data[i] = i + rank;
    MPI_Type_vector(count, 1, 2, MPI_DOUBLE, &every_other);
    MPI_Type_commit(&every_other);

    for (int round = 0; round < 10; round++)
        operation(round);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int round = 0; round < repetitions; round++)
        operation(round);
    double seconds = MPI_Wtime() - start;
    if (rank == 0)
        printf("result=%g each_us=%.3f\n",
               operation == allreduce ? result[count - 1] : data[2 * count - 2],
               seconds / repetitions * 1e6);
    MPI_Finalize();
    return 0;
}
