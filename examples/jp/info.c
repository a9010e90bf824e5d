/* An info object holds hints as pairs of strings. A library may ignore any hint, but a hint
 * that makes a promise, such as no_locks, must be true.
 *
 * Info オブジェクトは最適化のヒントを文字列のキーと値の組で保持する。ライブラリはヒントを
 * 無視してもよいが、no_locks のようにプログラム側の約束を表すヒントは必ず守らなければならない。
 *
 * ranks: 2
 * verdict: ok
 * prints: the copy: no_locks = true
 */
#include <mpi.h>
#include <stdio.h>

static void show(const char *label, MPI_Info info)
{
    int keys, found;
    MPI_Info_get_nkeys(info, &keys);
    for (int i = 0; i < keys; i++) {
        char key[MPI_MAX_INFO_KEY + 1], value[64];
        MPI_Info_get_nthkey(info, i, key);
        MPI_Info_get(info, key, sizeof value - 1, value, &found); /* Less the final '\0'. */
        printf("%s: %s = %s\n", label, key, value);
    }
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    MPI_Info hints, copy;
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "no_locks", "true");
    MPI_Info_set(hints, "unknown_to_mpi", "ignored");
    MPI_Info_dup(hints, &copy);
    MPI_Info_delete(copy, "unknown_to_mpi");
    if (rank == 0) {
        show("the original", hints);
        show("the copy", copy);
    }

    int *window;
    MPI_Win win;
    MPI_Win_allocate(sizeof(int), sizeof(int), hints, MPI_COMM_WORLD, &window, &win);
    MPI_Info_free(&hints); /* The call has taken what it needs. */
    MPI_Info_free(&copy);

    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
