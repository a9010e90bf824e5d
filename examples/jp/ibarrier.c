/* No rank may start B until all have finished A, while C may run at any time. With MPI_Barrier
 * the fast rank idles. With C between MPI_Ibarrier and MPI_Wait it works instead, and the ranks
 * no longer start B together.
 *
 * 全プロセスが処理 A を終えるまで処理 B は始められないが、処理 C はいつ実行してもよい。
 * MPI_Barrier では速いプロセスに待ち時間が生じる。MPI_Ibarrier と MPI_Wait の間に C を挟むと
 * 待ちは解消するが、B は同時には始まらなくなる。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 0 with MPI_Ibarrier: idle
 */
#include <mpi.h>
#include <stdio.h>

enum { FAST_A = 100, SLOW_A = 300, B = 100, C = 300, SLICES = 30 }; /* A, B, C in microseconds */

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

    double a = rank == 0 ? FAST_A : SLOW_A;

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    compute(a);
    double idle_from = MPI_Wtime();
    MPI_Barrier(MPI_COMM_WORLD);
    double b_from = MPI_Wtime();
    compute(B);
    compute(C);
    printf("rank %d with MPI_Barrier: idle %.0f us, B starts at %.0f us\n", rank,
           (b_from - idle_from) * 1e6, (b_from - start) * 1e6);

    MPI_Barrier(MPI_COMM_WORLD);
    start = MPI_Wtime();
    compute(a);
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int slice = 0; slice < SLICES; slice++) {
        compute((double)C / SLICES);
        int done; /* Many libraries advance the barrier only inside MPI calls. */
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    }
    idle_from = MPI_Wtime();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    b_from = MPI_Wtime();
    compute(B);
    printf("rank %d with MPI_Ibarrier: idle %.0f us, B starts at %.0f us\n", rank,
           (b_from - idle_from) * 1e6, (b_from - start) * 1e6);

    MPI_Finalize();
    return 0;
}
