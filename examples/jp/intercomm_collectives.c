/* On an intercommunicator a collective moves data between the two groups, never within one. The
 * root passes MPI_ROOT, the rest of its group MPI_PROC_NULL, and the other group the root's
 * rank. Calls without a root work in both directions at once.
 *
 * インターコミュニケータ上の集団通信では、データはグループの間でだけ移動する。root 自身は
 * MPI_ROOT を、同じグループの他のプロセスは MPI_PROC_NULL を、相手のグループは root の
 * ランク番号を指定する。root のない関数は双方向に通信する。
 *
 * ranks: 8
 * verdict: ok
 * prints: F1 Gather: 104 105 106 107
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { RANKS = 8, FLUIDS = 3, SOLIDS = 4, UNUSED_RANK = 3, FIRST_SOLID = 4, FLUID_ROOT = 1 };

static void show(const char *name, const char *call, const int *values, int count)
{
    printf("%s %s:", name, call);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

static void communicate(MPI_Comm aircraft, bool fluid, int mine)
{
    int local_rank, remote_size, root = FLUID_ROOT;
    MPI_Comm_rank(aircraft, &local_rank);
    MPI_Comm_remote_size(aircraft, &remote_size);
    if (fluid)
        root = local_rank == FLUID_ROOT ? MPI_ROOT : MPI_PROC_NULL;
    char name[16];
    snprintf(name, sizeof name, "%c%d", fluid ? 'F' : 'S', local_rank);

    int value = mine, sbuf[SOLIDS], rbuf[SOLIDS];
    MPI_Bcast(&value, 1, MPI_INT, root, aircraft); /* F0 and F2 keep their own. */
    show(name, "Bcast", &value, 1);

    MPI_Gather(&mine, 1, MPI_INT, rbuf, 1, MPI_INT, root, aircraft);
    if (root == MPI_ROOT)
        show(name, "Gather", rbuf, SOLIDS);

    MPI_Allreduce(&mine, &value, 1, MPI_INT, MPI_SUM, aircraft); /* The other group's sum. */
    show(name, "Allreduce", &value, 1);

    for (int i = 0; i < remote_size; i++)
        sbuf[i] = 10 * mine + i;
    MPI_Alltoall(sbuf, 1, MPI_INT, rbuf, 1, MPI_INT, aircraft);
    show(name, "Alltoall", rbuf, remote_size);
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

    bool fluid = rank < FLUIDS;
    MPI_Comm local, aircraft;
    MPI_Comm_split(MPI_COMM_WORLD, rank == UNUSED_RANK ? MPI_UNDEFINED : fluid, rank, &local);
    if (local != MPI_COMM_NULL) {
        MPI_Intercomm_create(local, 0, MPI_COMM_WORLD, fluid ? FIRST_SOLID : 0, 0, &aircraft);
        communicate(aircraft, fluid, 100 + rank);
        MPI_Comm_free(&aircraft);
        MPI_Comm_free(&local);
    }

    MPI_Finalize();
    return 0;
}
