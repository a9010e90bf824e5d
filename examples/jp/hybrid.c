/* MPI between processes, OpenMP within each. Only the main thread calls MPI, so
 * MPI_THREAD_FUNNELED is enough. Build it with -fopenmp (for a source file, mpisim run --cflags
 * -fopenmp). Set OMP_NUM_THREADS, and start it with --bind-to none or with several cores for
 * each rank; otherwise a rank's threads may share one core.
 *
 * プロセス間は MPI、プロセス内は OpenMP で並列化するハイブリッド並列。MPI を呼ぶのは
 * マスタースレッドだけなので MPI_THREAD_FUNNELED で足りる。-fopenmp を付けてコンパイルする
 * （ソースを直接実行するなら mpisim run --cflags -fopenmp）。OMP_NUM_THREADS を設定し、
 * --bind-to none を付けるか、各プロセスに複数のコアを割り当てて起動する。そうしないと
 * 全スレッドが 1 つのコアに載ることがある。
 *
 * ranks: 2
 * verdict: ok
 * prints: pi is about 3.14159265
 * cflags: -fopenmp
 */
#include <mpi.h>
#include <stdio.h>

enum { STRIPS = 100000 };

int main(int argc, char **argv)
{
    int rank, size, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (provided < MPI_THREAD_FUNNELED) {
        fprintf(stderr, "this needs MPI_THREAD_FUNNELED\n");
        MPI_Abort(MPI_COMM_WORLD, 1);
    }

    double area = 0, pi;
    int threads = 0;
#pragma omp parallel reduction(+ : area, threads)
    {
        threads++;
#pragma omp for
        for (int strip = rank; strip < STRIPS; strip += size) {
            double x = (strip + 0.5) / STRIPS;
            area += 4 / (1 + x * x) / STRIPS;
        }
    }
    MPI_Reduce(&area, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);

    char host[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(host, &length);
    printf("rank %d ran %d threads on host %s\n", rank, threads, host);
    if (rank == 0)
        printf("pi is about %.8f\n", pi);

    MPI_Finalize();
    return 0;
}
