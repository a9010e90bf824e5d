/* Three ways to say where in a file: a rank's individual pointer, an explicit offset that moves
 * no pointer, and the pointer that all ranks share. The view makes the unit one int.
 *
 * ファイル内の位置を指定する 3 つの方法。プロセスごとの個別ファイルポインタ、ポインタを
 * 動かさない陽的オフセット、全プロセスで 1 つの共有ファイルポインタ。ビューを設定して単位を整数
 * 1 個にしている。
 *
 * ranks: 3
 * verdict: ok
 * prints: the file holds: 10 11 12 20 21 22 30 31 32
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 3, TOTAL = 3 * RANKS };

static const char name[] = "file_pointers.tmp";

static void show_and_delete(void)
{
    MPI_File file;
    int all[TOTAL];
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    MPI_File_read(file, all, TOTAL, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    printf("the file holds:");
    for (int i = 0; i < TOTAL; i++)
        printf(" %d", all[i]);
    printf("\n");
}

static void show_pointer(int rank, const char *call, MPI_File file)
{
    MPI_Offset position;
    MPI_File_get_position(file, &position);
    printf("rank %d after %s: individual pointer at %lld\n", rank, call, (long long)position);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    /* By default an error on a file is only returned, and is easily missed. */
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    const int values[3] = {10 + rank, 20 + rank, 30 + rank};

    MPI_File_seek(file, rank, MPI_SEEK_SET);
    MPI_File_write(file, &values[0], 1, MPI_INT, MPI_STATUS_IGNORE);
    show_pointer(rank, "write", file);

    MPI_File_write_at(file, RANKS + rank, &values[1], 1, MPI_INT, MPI_STATUS_IGNORE);
    show_pointer(rank, "write_at", file);

    /* In the order of the ranks. With MPI_File_write_shared it could be any order. */
    MPI_File_seek_shared(file, 2 * RANKS, MPI_SEEK_SET);
    MPI_File_write_ordered(file, &values[2], 1, MPI_INT, MPI_STATUS_IGNORE);
    show_pointer(rank, "write_ordered", file);
    MPI_File_close(&file);

    MPI_Barrier(MPI_COMM_WORLD); /* Everyone has closed it, so all the data is there. */
    if (rank == 0)
        show_and_delete();

    MPI_Finalize();
    return 0;
}
