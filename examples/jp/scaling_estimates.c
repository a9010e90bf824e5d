/* From the times Tm and Tn on m < n ranks, estimate alpha, the serial work over the parallel
 * work, and from it the efficiency on n ranks. Here the true alpha is known: 0.05 for strong
 * scaling, and 0.025 n for weak scaling, whose formula assumes that the serial part grows in
 * proportion to the ranks. The barriers add a little to both.
 *
 * プロセス数 m と n（m < n）の実測時間 Tm と Tn から、逐次部分と並列部分の比 alpha と、n
 * プロセスでの効率を見積もる。この例の真の値は、ストロングスケーリングで 0.05、
 * ウィークスケーリングで 0.025 n である（barrier の分だけ少し大きくなる）。
 * ウィークスケーリングの式は、逐次部分がプロセス数に比例すると仮定している。
 *
 * ranks: 4
 * verdict: ok
 * prints: strong: T2 =
 */
#include <mpi.h>
#include <stdio.h>

/* microseconds */
enum { STRONG_SERIAL = 100, STRONG_PARALLEL = 2000, WEAK_SERIAL = 25, WEAK_PARALLEL = 1000 };

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

/* Runs on the first few ranks of the world. Rank 0 gets the time in microseconds. */
static double measure(int rank, int ranks, double serial, double parallel_per_rank)
{
    MPI_Comm team;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, rank, &team);
    if (team == MPI_COMM_NULL)
        return 0;
    MPI_Barrier(team);
    double start = MPI_Wtime();
    if (rank == 0)
        compute(serial);
    MPI_Barrier(team);
    compute(parallel_per_rank);
    MPI_Barrier(team);
    double seconds = MPI_Wtime() - start;
    MPI_Comm_free(&team);
    return seconds * 1e6;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    int n = size, m = size / 2;
    double tm = measure(rank, m, STRONG_SERIAL, (double)STRONG_PARALLEL / m);
    double tn = measure(rank, n, STRONG_SERIAL, (double)STRONG_PARALLEL / n);
    if (rank == 0) {
        double alpha = (n * tn - m * tm) / (n * m * (tm - tn));
        printf("strong: T%d = %.0f us, T%d = %.0f us, alpha %.3f, efficiency %.2f\n", m, tm, n, tn,
               alpha, (alpha + 1) / (n * alpha + 1));
    }

    tm = measure(rank, m, WEAK_SERIAL * m, WEAK_PARALLEL);
    tn = measure(rank, n, WEAK_SERIAL * n, WEAK_PARALLEL);
    if (rank == 0) {
        double alpha = n * (tn - tm) / (n * tm - m * tn);
        printf("weak: T%d = %.0f us, T%d = %.0f us, alpha %.3f, efficiency %.2f\n", m, tm, n, tn,
               alpha, (1 + alpha / n) / (1 + alpha));
    }

    MPI_Finalize();
    return 0;
}
