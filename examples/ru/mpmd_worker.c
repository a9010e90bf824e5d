/* The other program of the MPMD job in mpmd_master.c. Its ranks follow the master's, so they
 * start at 1.
 *
 * Вторая программа задачи MPMD из mpmd_master.c. Её процессы нумеруются вслед за главным, то
 * есть с единицы.
 *
 * started: beside mpmd_master.c
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0) {
        fprintf(stderr, "start the master first: -n 1 mpmd_master.c : -n 3 mpmd_worker.c\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    int factor;
    MPI_Bcast(&factor, 1, MPI_INT, 0, MPI_COMM_WORLD);
    int product = factor * rank;
    MPI_Reduce(&product, NULL, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    printf("worker with rank %d returned %d\n", rank, product);

    MPI_Finalize();
    return 0;
}
