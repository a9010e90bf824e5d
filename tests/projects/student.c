/* Passes its user's id from rank 1 to rank 0, once a file named go appears in the given folder. */
#include <mpi.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, id = (int)getuid();
    char name[16];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1) {
        MPI_Send(&id, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else if (chdir(argv[1]) == 0) {
        snprintf(name, sizeof name, "%d", id);
        fclose(fopen(name, "w"));
        while (access("go", F_OK) != 0)
            poll(NULL, 0, 100);
        MPI_Recv(&id, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("got %d\n", id);
    }
    MPI_Finalize();
    return 0;
}
