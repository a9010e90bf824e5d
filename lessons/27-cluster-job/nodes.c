/* The ranks of each node add up their loads, and the first of them reports. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 10;

    MPI_Comm node;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &node);

    int member, members, load = base + rank, sum;
    MPI_Comm_rank(node, &member);
    MPI_Comm_size(node, &members);
    MPI_Reduce(&load, &sum, 1, MPI_INT, MPI_SUM, 0, node);
    if (member == 0) {
        char name[MPI_MAX_PROCESSOR_NAME];
        int length;
        MPI_Get_processor_name(name, &length);
        printf("%s runs %d of %d ranks, with a load of %d\n", name, members, size, sum);
    }

    MPI_Comm_free(&node);

    MPI_Finalize();
    return 0;
}
