/* All ranks open one file together, and each writes its own part. Under the default view an
 * offset counts bytes, not elements.
 *
 * 全プロセスで 1 つの共通ファイルを開き、それぞれが自分の担当部分を書き込む。既定のビューでは、
 * オフセットの単位は要素数ではなくバイト数である。
 *
 * ranks: 3
 * verdict: ok
 * prints: byte 800 on: 200 ... 299
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

static const char name[] = "file_common.tmp";

static void show_and_delete(int parts)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    for (int part = 0; part < parts; part++) {
        int buf[N];
        MPI_File_read(file, buf, N, MPI_INT, MPI_STATUS_IGNORE);
        printf("byte %zu on: %d ... %d\n", part * sizeof buf, buf[0], buf[N - 1]);
    }
    MPI_File_close(&file);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    /* By default an error on a file is only returned, and is easily missed. */
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

    int buf[N];
    for (int i = 0; i < N; i++)
        buf[i] = N * rank + i;

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_seek(file, rank * (MPI_Offset)sizeof buf, MPI_SEEK_SET);
    MPI_File_write(file, buf, N, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);

    MPI_Barrier(MPI_COMM_WORLD); /* Everyone has closed it, so all the data is there. */
    if (rank == 0)
        show_and_delete(size);

    MPI_Finalize();
    return 0;
}
