/* An attribute keeps a program's own data on a communicator, in this process only. MPI calls
 * one function of ours when the communicator is duplicated, and another when it is freed.
 *
 * アトリビュートは、ユーザのデータをコミュニケータに持たせる仕組み（キャッシング）で、値は
 * プロセスごとに独立である。コミュニケータの複製時と解放時には、登録したコールバック関数が
 * 呼ばれる。
 *
 * ranks: 1
 * verdict: ok
 * prints: the duplicate has generation 2
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int *new_generation(int number)
{
    int *generation = malloc(sizeof *generation);
    *generation = number;
    return generation;
}

static int on_copy(MPI_Comm comm, int key, void *state, void *old_value, void *new_value, int *keep)
{
    (void)comm, (void)key, (void)state;
    *(void **)new_value = new_generation(*(int *)old_value + 1);
    *keep = 1;
    return MPI_SUCCESS;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)state;
    printf("deleting generation %d\n", *(int *)value);
    free(value);
    return MPI_SUCCESS;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);

    int key, found, *generation;
    MPI_Comm duplicate;
    MPI_Comm_create_keyval(on_copy, on_delete, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, new_generation(1));
    MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
    MPI_Comm_get_attr(duplicate, key, &generation, &found); /* The pointer's address. */
    if (found)
        printf("the duplicate has generation %d\n", *generation);

    MPI_Comm_free(&duplicate);
    MPI_Comm_delete_attr(MPI_COMM_WORLD, key);
    MPI_Comm_free_keyval(&key);

    MPI_Finalize();
    return 0;
}
