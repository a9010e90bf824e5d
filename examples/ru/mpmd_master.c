/* MPMD: different programs are started as one job and share MPI_COMM_WORLD. The ranks are
 * numbered in the order of the command line, "mpisim run -n 1 mpmd_master.c : -n 3
 * mpmd_worker.c".
 *
 * Модель MPMD: разные программы запускаются как одна задача и входят в одну мировую область
 * связи. Процессы нумеруются в порядке командной строки: «mpisim run -n 1 mpmd_master.c : -n 3
 * mpmd_worker.c».
 *
 * ranks: 1
 * verdict: ok
 * prints: master: 3 workers returned 60 in all
 * beside: 3 mpmd_worker.c
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (rank != 0) {
        fprintf(stderr, "start one master, first: -n 1 mpmd_master.c : -n 3 mpmd_worker.c\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    /* These match the same calls in the other program. */
    int factor = 10, nothing = 0, sum;
    MPI_Bcast(&factor, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Reduce(&nothing, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    printf("master: %d workers returned %d in all\n", size - 1, sum);

    MPI_Finalize();
    return 0;
}
