/* Weak scaling (Gustafson's law): each rank keeps the same amount of work, so the problem grows
 * with the ranks. Ideally the time would stay the same. Here rank 0 also spends a little on
 * each rank's result, so the serial part grows in proportion to the ranks.
 *
 * ウィークスケーリング（Gustafson の法則）。プロセス当たりの仕事量を固定し、プロセス数とともに
 * 問題を大きくする。理想的には実行時間は変わらない。この例ではランク 0 が各プロセスの結果を順に
 * 処理するので、逐次部分がプロセス数に比例して増える。
 *
 * ranks: 4
 * verdict: ok
 * prints: 4 ranks took
 */
#include <mpi.h>
#include <stdio.h>

enum { SERIAL_PER_RANK = 25, PARALLEL = 1000 }; /* microseconds */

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
    compute(PARALLEL);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        compute(SERIAL_PER_RANK * size);
        printf("%d ranks took %.0f us\n", size, (MPI_Wtime() - start) * 1e6);
    }

    MPI_Finalize();
    return 0;
}
