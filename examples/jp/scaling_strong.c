/* Strong scaling (Amdahl's law): the problem keeps its size, and more ranks share it. The
 * serial part does not shrink, so the speed-up can never pass (SERIAL + PARALLEL) / SERIAL =
 * 21. Run it with several rank counts.
 *
 * ストロングスケーリング（Amdahl の法則）。問題の大きさを固定してプロセス数を増やす。逐次部分は
 * 短くならないので、速度向上は (SERIAL + PARALLEL) / SERIAL = 21 倍を超えられない。プロセス数を
 * 変えて実行してみよう。
 *
 * ranks: 4
 * verdict: ok
 * prints: 4 ranks took
 */
#include <mpi.h>
#include <stdio.h>

enum { SERIAL = 100, PARALLEL = 2000 }; /* microseconds */

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    if (rank == 0)
        compute(SERIAL);
    MPI_Barrier(MPI_COMM_WORLD);
    compute((double)PARALLEL / size);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks took %.0f us\n", size, (MPI_Wtime() - start) * 1e6);

    MPI_Finalize();
    return 0;
}
