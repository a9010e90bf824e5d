/* Code that did not initialise MPI itself can ask for the thread level, and whether it runs on
 * the main thread: the one that called MPI_Init_thread. Build it with -fopenmp (for a source
 * file, mpisim run --cflags -fopenmp), or it has one thread.
 *
 * MPI を自分で初期化していないコードでも、スレッドのレベルと、自分がマスタースレッド
 * （MPI_Init_thread を呼んだスレッド）かどうかを問い合わせられる。-fopenmp を付けて
 * コンパイルする（ソースを直接実行するなら mpisim run --cflags -fopenmp）。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1: this is the main thread
 * cflags: -fopenmp
 */
#include <mpi.h>
#include <stdio.h>

static void introduce_threads(int rank)
{
    int level;
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_MULTIPLE) { /* The four levels are in increasing order. */
        printf("rank %d: MPI_THREAD_MULTIPLE is not available\n", rank);
        return;
    }
#pragma omp parallel num_threads(2)
    {
        int is_main;
        MPI_Is_thread_main(&is_main);
        printf("rank %d: this is %s thread\n", rank, is_main ? "the main" : "another");
    }
}

int main(int argc, char **argv)
{
    int rank, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    introduce_threads(rank);

    MPI_Finalize();
    return 0;
}
