/* Four ranks each write a quarter of a 100 x 100 array through a subarray view. A quarter is 50
 * separate pieces of the file. Independent I/O leaves each rank to write its own; collective
 * I/O lets MPI join them into a few large accesses, which is often much faster.
 *
 * 100 x 100 の配列を 4 プロセスで分担し、subarray 型のビューを通して書き込む。各プロセスの
 * 担当部分はファイル上では 50 個の断片になる。独立 I/O では各プロセスが別々に書き込むが、集団
 * I/O では MPI が少数の大きなアクセスにまとめられるので、はるかに速いことが多い。
 *
 * ranks: 4
 * verdict: ok
 * prints: the 25 x 25 block at (20, 40): 2040 ... 4464
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { RANKS = 4, SIDE = 100, HALF = SIDE / 2, SAMPLE = 25 };

static const char name[] = "file_subarray.tmp";

/* From now on this rank sees only that square of the file, as if it were contiguous. */
static void view_square(MPI_File file, int row, int column, int side)
{
    const int sizes[2] = {SIDE, SIDE}, subsizes[2] = {side, side}, starts[2] = {row, column};
    MPI_Datatype square;
    MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_INT, &square);
    MPI_Type_commit(&square);
    MPI_File_set_view(file, 0, MPI_INT, square, "native", MPI_INFO_NULL);
    MPI_Type_free(&square);
}

static void write_quarter(int rank, bool collective)
{
    static int quarter[HALF][HALF];
    int row = rank / 2 * HALF, column = rank % 2 * HALF;
    for (int i = 0; i < HALF; i++)
        for (int j = 0; j < HALF; j++)
            quarter[i][j] = (row + i) * SIDE + column + j;

    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    view_square(file, row, column, HALF);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    if (collective)
        MPI_File_write_all(file, quarter, HALF * HALF, MPI_INT, MPI_STATUS_IGNORE);
    else
        MPI_File_write(file, quarter, HALF * HALF, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%s: %.0f us\n", collective ? "collective" : "independent",
               (MPI_Wtime() - start) * 1e6);
}

static void show_sample_and_delete(void)
{
    int sample[SAMPLE][SAMPLE];
    MPI_File file;
    MPI_File_open(MPI_COMM_SELF, name, MPI_MODE_RDONLY | MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL,
                  &file);
    view_square(file, 20, 40, SAMPLE);
    MPI_File_read(file, sample, SAMPLE * SAMPLE, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    printf("the %d x %d block at (20, 40): %d ... %d\n", SAMPLE, SAMPLE, sample[0][0],
           sample[SAMPLE - 1][SAMPLE - 1]);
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

    for (int collective = 0; collective <= 1; collective++) {
        write_quarter(rank, collective);
        if (rank == 0)
            show_sample_and_delete();
        MPI_Barrier(MPI_COMM_WORLD); /* The file is gone before it is created again. */
    }

    MPI_Finalize();
    return 0;
}
