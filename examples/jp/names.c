/* Communicators, datatypes and windows can carry a name, for error messages and tools to show.
 * A name is local to the process, and the predefined objects already have one.
 *
 * コミュニケータ、データ型、ウィンドウには名前を付けられ、エラーメッセージやツールの表示に
 * 使われる。名前はプロセスごとに独立で、定義済みのオブジェクトには最初から付いている。
 *
 * ranks: 1
 * verdict: ok
 * prints: communicators: MPI_COMM_WORLD and fluid
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);

    char theirs[MPI_MAX_OBJECT_NAME], ours[MPI_MAX_OBJECT_NAME];
    int length;
    MPI_Comm fluid;
    MPI_Comm_dup(MPI_COMM_WORLD, &fluid);
    MPI_Comm_set_name(fluid, "fluid");
    MPI_Comm_get_name(MPI_COMM_WORLD, theirs, &length);
    MPI_Comm_get_name(fluid, ours, &length);
    printf("communicators: %s and %s\n", theirs, ours);

    MPI_Datatype velocity;
    MPI_Type_contiguous(3, MPI_DOUBLE, &velocity);
    MPI_Type_set_name(velocity, "velocity");
    MPI_Type_get_name(MPI_DOUBLE, theirs, &length);
    MPI_Type_get_name(velocity, ours, &length);
    printf("datatypes: %s and %s\n", theirs, ours);

    MPI_Type_free(&velocity);
    MPI_Comm_free(&fluid);

    MPI_Finalize();
    return 0;
}
