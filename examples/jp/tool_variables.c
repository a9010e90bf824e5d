/* The tool interface, MPI_T, shows a library's settings (control variables) and counters
 * (performance variables). The standard names none of them, so a portable program lists what
 * there is. MPI_T has a life of its own, and works even before MPI_Init.
 *
 * ツール情報インターフェイス MPI_T では、ライブラリの設定（制御変数 cvar）と計測値（性能変数
 * pvar）を参照できる。変数名は規格で決まっていないので、可搬なプログラムでは一覧を取得して
 * 調べる。MPI_T は MPI 本体とは別に初期化し、MPI_Init の前でも使える。
 *
 * ranks: 1
 * verdict: ok
 * prints: performance variables
 * openmpi: differs, since each library has its own variables
 */
#include <mpi.h>
#include <stdio.h>

enum { MOST_SHOWN = 8, NAME_ROOM = 256 };

static void show_control(int index)
{
    char name[NAME_ROOM];
    int name_length = NAME_ROOM, no_text = 0, verbosity, binding, scope, count;
    MPI_Datatype type;
    MPI_T_enum choices;
    if (MPI_T_cvar_get_info(index, name, &name_length, &verbosity, &type, &choices, NULL, &no_text,
                            &binding, &scope) != MPI_SUCCESS)
        return; /* A variable may have been withdrawn. */
    printf("  %s", name);

    MPI_T_cvar_handle handle;
    if (binding == MPI_T_BIND_NO_OBJECT &&
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS) {
        int small;
        unsigned long long large;
        if (count == 1 && type == MPI_INT && MPI_T_cvar_read(handle, &small) == MPI_SUCCESS)
            printf(" = %d", small);
        if (count == 1 && type == MPI_UNSIGNED_LONG_LONG &&
            MPI_T_cvar_read(handle, &large) == MPI_SUCCESS)
            printf(" = %llu", large);
        MPI_T_cvar_handle_free(&handle);
    }
    printf("\n");
}

static void show_performance(int index)
{
    char name[NAME_ROOM];
    int name_length = NAME_ROOM, no_text = 0, verbosity, kind, binding, fixed, continuous, atomic;
    MPI_Datatype type;
    MPI_T_enum choices;
    if (MPI_T_pvar_get_info(index, name, &name_length, &verbosity, &kind, &type, &choices, NULL,
                            &no_text, &binding, &fixed, &continuous, &atomic) == MPI_SUCCESS)
        printf("  %s, %s\n", name, continuous ? "always running" : "runs once started");
}

int main(int argc, char **argv)
{
    int provided, rank, count;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    if (rank == 0) {
        MPI_T_cvar_get_num(&count);
        printf("%d control variables\n", count);
        for (int i = 0; i < count && i < MOST_SHOWN; i++)
            show_control(i);
        MPI_T_pvar_get_num(&count);
        printf("%d performance variables\n", count);
        for (int i = 0; i < count && i < MOST_SHOWN; i++)
            show_performance(i);
    }

    MPI_T_finalize();
    MPI_Finalize();
    return 0;
}
