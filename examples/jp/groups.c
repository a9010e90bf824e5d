/* A group is an ordered set of processes, made from other groups. No group call communicates,
 * so rank 0 does it all alone. Members are printed by their ranks in MPI_COMM_WORLD.
 *
 * グループはプロセスの順序付き集合で、既存のグループを編集して作る。グループの関数は通信を
 * 行わないので、ランク 0 だけで実行できる。要素は MPI_COMM_WORLD でのランク番号で表示する。
 *
 * ranks: 13
 * verdict: ok
 * prints: union: 0 1 2 3 4 5 6 8 10
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 13 };

static void show_and_free(const char *label, MPI_Group *group, MPI_Group world)
{
    int size;
    MPI_Group_size(*group, &size);
    printf("%s:", label);
    for (int member = 0; member < size; member++) {
        int world_rank;
        MPI_Group_translate_ranks(*group, 1, &member, world, &world_rank);
        printf(" %d", world_rank);
    }
    printf("\n");
    MPI_Group_free(group);
}

static void edit_groups(void)
{
    MPI_Group world, first, second, result;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 6, (int[]){0, 1, 2, 3, 4, 5}, &first);
    MPI_Group_incl(world, 5, (int[]){2, 4, 6, 8, 10}, &second);
    MPI_Group_union(first, second, &result);
    show_and_free("union", &result, world);
    MPI_Group_intersection(first, second, &result);
    show_and_free("intersection", &result, world);
    MPI_Group_difference(first, second, &result);
    show_and_free("difference", &result, world);
    show_and_free("first", &first, world);
    show_and_free("second", &second, world);

    const int chosen[5] = {1, 3, 6, 9, 12};
    MPI_Group_incl(world, 5, chosen, &result);
    show_and_free("incl", &result, world);
    MPI_Group_excl(world, 5, chosen, &result);
    show_and_free("excl", &result, world);

    int ranges[2][3] = {{0, 7, 2}, {8, 12, 3}}; /* first, last, stride */
    MPI_Group_range_incl(world, 2, ranges, &result);
    show_and_free("range_incl", &result, world);
    MPI_Group_range_excl(world, 2, ranges, &result);
    show_and_free("range_excl", &result, world);
    MPI_Group_free(&world);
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

    if (rank == 0)
        edit_groups();

    MPI_Finalize();
    return 0;
}
