/* MPI_Comm_spawn starts new processes, which get an MPI_COMM_WORLD of their own. Called on
 * MPI_COMM_WORLD, all parents share 3 workers and one intercommunicator. Called on
 * MPI_COMM_SELF, each parent has its own 3 and its own intercommunicator. The argument is the
 * path of the program built from worker.c; mpisim builds a missing one itself, as in "mpisim
 * run -n 4 commspawn.c ./worker".
 *
 * MPI_Comm_spawn は新しいプロセスを生成する。生成された側は別の MPI_COMM_WORLD を持つ。
 * MPI_COMM_WORLD で呼ぶと、親全体でワーカ 3 つとインターコミュニケータ 1 つを共有する。
 * MPI_COMM_SELF で呼ぶと、親ごとにワーカ 3 つとインターコミュニケータができる。引数には
 * worker.c から作ったプログラムのパスを指定する。実行ファイルがなければ、mpisim は同じ場所の
 * worker.c をコンパイルする。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 from MPI_COMM_SELF: local group of 1, remote group of 3
 * spawns: worker.c
 */
#include <mpi.h>
#include <stdio.h>

enum { WORKERS = 3, ROOT = 0 };

static void spawn(const char *program, MPI_Comm parents, const char *name, int rank)
{
    MPI_Comm workers;
    MPI_Comm_spawn(program, MPI_ARGV_NULL, WORKERS, MPI_INFO_NULL, ROOT, parents, &workers,
                   MPI_ERRCODES_IGNORE);
    int local_rank, local_size, remote_size;
    MPI_Comm_rank(workers, &local_rank);
    MPI_Comm_size(workers, &local_size);
    MPI_Comm_remote_size(workers, &remote_size);
    printf("rank %d from %s: local group of %d, remote group of %d\n", rank, name, local_size,
           remote_size);

    MPI_Bcast(&rank, 1, MPI_INT, local_rank == ROOT ? MPI_ROOT : MPI_PROC_NULL, workers);
    MPI_Comm_disconnect(&workers);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const char *program = argc > 1 ? argv[1] : "./worker";
    spawn(program, MPI_COMM_WORLD, "MPI_COMM_WORLD", rank);
    spawn(program, MPI_COMM_SELF, "MPI_COMM_SELF", rank);

    MPI_Finalize();
    return 0;
}
