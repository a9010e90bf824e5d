/* By default an error on a communicator ends the job. With MPI_ERRORS_RETURN the call returns a
 * code instead, and a handler of our own is called before it does. Codes differ between
 * libraries; their classes are standard. The two bad sends here are deliberate. MPI 3.1 does
 * not promise that a program can go on after every error.
 *
 * 既定では、コミュニケータ上のエラーはジョブを終了させる。MPI_ERRORS_RETURN を設定すると
 * エラーコードが返り、独自のエラーハンドラを設定すると復帰の前にそれが呼ばれる。コードの値は
 * 実装依存だが、エラークラスは規格で決まっている。この例の 2 つの送信はわざと誤らせている。なお
 * MPI 3.1 は、エラーの後に実行を続けられることまでは保証していない。
 *
 * ranks: 1
 * verdict: ok
 * prints: the handler saw MPI_ERR_TAG
 * notes: invalid-argument
 */
#include <mpi.h>
#include <stdio.h>

static const char *class_of(int code)
{
    int error_class;
    MPI_Error_class(code, &error_class);
    if (error_class == MPI_ERR_RANK)
        return "MPI_ERR_RANK";
    return error_class == MPI_ERR_TAG ? "MPI_ERR_TAG" : "another class";
}

static void on_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    printf("the handler saw %s\n", class_of(*code));
}

int main(int argc, char **argv)
{
    int size;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    int code = MPI_Send(&size, 1, MPI_INT, size /* no such rank */, 0, MPI_COMM_WORLD);
    if (code != MPI_SUCCESS)
        printf("MPI_Send returned %s\n", class_of(code));

    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(on_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
    MPI_Errhandler_free(&handler); /* It lives on while the communicator uses it. */
    MPI_Send(&size, 1, MPI_INT, 0, -5 /* no such tag */, MPI_COMM_WORLD);

    MPI_Finalize();
    return 0;
}
