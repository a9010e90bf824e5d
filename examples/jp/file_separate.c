/* Each rank writes a file of its own, opened on MPI_COMM_SELF. As with fwrite, the file holds
 * the bytes of the values and not text. This is simple, but there are as many files as ranks.
 *
 * プロセスごとに MPI_COMM_SELF でファイルを開く分離ファイル方式。fwrite と同じく書式無しで書き
 * 込まれる。簡単だが、プロセスの数だけファイルができる。
 *
 * ranks: 3
 * verdict: ok
 * prints: file_separate0002.tmp has 400 bytes: 200 ... 299
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* By default an error on a file is only returned, and is easily missed. */
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);

    int written[N], read_back[N];
    for (int i = 0; i < N; i++)
        written[i] = N * rank + i;
    char name[40];
    snprintf(name, sizeof name, "file_separate%04d.tmp", rank);

    MPI_File file;
    MPI_Offset bytes;
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
    MPI_File_write(file, written, N, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_get_size(file, &bytes);
    MPI_File_seek(file, 0, MPI_SEEK_SET);
    MPI_File_read(file, read_back, N, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    printf("%s has %lld bytes: %d ... %d\n", name, (long long)bytes, read_back[0],
           read_back[N - 1]);

    MPI_File_delete(name, MPI_INFO_NULL);

    MPI_Finalize();
    return 0;
}
