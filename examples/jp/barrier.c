/* No rank leaves MPI_Barrier until all have entered it, so the early ones wait for the last.
 * They need not leave at the same moment.
 *
 * MPI_Barrier は全プロセスが呼び出すまで復帰しないので、早く着いたプロセスは最後のプロセスを
 * 待つ。全プロセスが同時に復帰するとは限らない。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 entered at
 */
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

    MPI_Barrier(MPI_COMM_WORLD); /* A roughly common start for the clocks. */
    double start = MPI_Wtime();
    compute(100 * (rank + 1));
    double entered = MPI_Wtime() - start;
    MPI_Barrier(MPI_COMM_WORLD);
    double left = MPI_Wtime() - start;
    printf("rank %d entered at %.1f us and left at %.1f us\n", rank, entered * 1e6, left * 1e6);

    MPI_Finalize();
    return 0;
}
