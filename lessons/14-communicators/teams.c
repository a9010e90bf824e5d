/* Teams of three add up their scores, and each team's first member prints the total. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { TEAM_SIZE = 3 };

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int base = argc > 1 ? atoi(argv[1]) : 10;

    int number = rank / TEAM_SIZE;
    MPI_Comm team;
    MPI_Comm_split(MPI_COMM_WORLD, number, rank, &team);

    int score = base + rank, total = 0;
    int leader = number * TEAM_SIZE;
    MPI_Reduce(&score, &total, 1, MPI_INT, MPI_SUM, leader, team);
    if (rank == leader)
        printf("team %d scored %d\n", number, total);

    MPI_Comm_free(&team);

    MPI_Finalize();
    return 0;
}
