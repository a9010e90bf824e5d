/* Every MPI function has a second name that starts with PMPI_. A profiler defines the MPI_ name
 * itself, takes its notes, and passes the call on. The wrappers usually live in a library of
 * their own, so the program needs no change.
 *
 * すべての MPI 関数には PMPI_ で始まる別名がある（プロファイリングインターフェイス）。
 * プロファイラは MPI_ の名前の関数を自分で定義し、記録を取ってから PMPI_ の関数を呼ぶ。通常は
 * 別のライブラリにまとめるので、プログラム本体の変更は要らない。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 0 made 3 sends, with 24 bytes in all
 */
#include <mpi.h>
#include <stdio.h>

static int sends;
static long bytes_sent;

int MPI_Send(const void *buf, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm)
{
    int bytes;
    PMPI_Type_size(type, &bytes);
    sends++;
    bytes_sent += (long)count * bytes;
    return PMPI_Send(buf, count, type, dest, tag, comm);
}

int MPI_Finalize(void)
{
    int rank;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("rank %d made %d sends, with %ld bytes in all\n", rank, sends, bytes_sent);
    return PMPI_Finalize();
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

    int buf[3] = {0};
    for (int count = 1; count <= 3; count++) {
        if (rank == 0)
            MPI_Send(buf, count, MPI_INT, 1, 9, MPI_COMM_WORLD);
        else if (rank == 1)
            MPI_Recv(buf, count, MPI_INT, 0, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }

    MPI_Finalize();
    return 0;
}
