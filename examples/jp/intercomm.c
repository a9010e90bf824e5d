/* An intercommunicator joins two groups that share no process: here 3 ranks for the fluid and 4
 * for the solid. On it, a destination or a source is a rank of the other group. Rank 3 belongs
 * to neither.
 *
 * インターコミュニケータは、共通のプロセスを持たない 2 つのグループ（ここでは Fluid の 3
 * プロセスと Solid の 4 プロセス）を結ぶ。送受信の相手は remote group のランク番号で指定する。
 * ランク 3 はどちらにも属さない。
 *
 * ranks: 8
 * verdict: ok
 * prints: rank 6 is solid 2 of 4, facing 3; received 102
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 8, FLUIDS = 3, SOLIDS = 4, TAG = 0 };

static const int fluid_ranks[FLUIDS] = {0, 1, 2}, solid_ranks[SOLIDS] = {4, 5, 6, 7};

/* Collective over the world. Those outside the group get MPI_COMM_NULL. */
static MPI_Comm create(int count, const int *ranks)
{
    MPI_Group world, group;
    MPI_Comm comm;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, count, ranks, &group);
    MPI_Comm_create(MPI_COMM_WORLD, group, &comm);
    MPI_Group_free(&group);
    MPI_Group_free(&world);
    return comm;
}

static void couple(int rank, const char *name, MPI_Comm local, int remote_leader)
{
    /* Collective over the two groups only. Our leader is named by its rank in local, theirs
     * by its rank in the world, through which the two leaders talk. */
    MPI_Comm aircraft;
    MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, remote_leader, TAG, &aircraft);
    int local_rank, local_size, remote_size;
    MPI_Comm_rank(aircraft, &local_rank);
    MPI_Comm_size(aircraft, &local_size);
    MPI_Comm_remote_size(aircraft, &remote_size);

    int partner = local_rank < remote_size ? local_rank : MPI_PROC_NULL, value = 100 + rank;
    MPI_Sendrecv_replace(&value, 1, MPI_INT, partner, 9, partner, 9, aircraft, MPI_STATUS_IGNORE);
    printf("rank %d is %s %d of %d, facing %d; ", rank, name, local_rank, local_size, remote_size);
    if (partner == MPI_PROC_NULL)
        printf("no partner\n");
    else
        printf("received %d\n", value);
    MPI_Comm_free(&aircraft);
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

    MPI_Comm fluid = create(FLUIDS, fluid_ranks), solid = create(SOLIDS, solid_ranks);
    if (fluid != MPI_COMM_NULL) {
        couple(rank, "fluid", fluid, solid_ranks[0]);
        MPI_Comm_free(&fluid);
    } else if (solid != MPI_COMM_NULL) {
        couple(rank, "solid", solid, fluid_ranks[0]);
        MPI_Comm_free(&solid);
    } else {
        printf("rank %d is in neither group\n", rank);
    }

    MPI_Finalize();
    return 0;
}
