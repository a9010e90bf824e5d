/* A dynamic window starts with no memory. A rank attaches some later, on its own. Displacements
 * are then addresses in the target, so the target has to tell the origin.
 *
 * 動的ウィンドウは領域を持たずに作られ、後から各プロセスが単独でメモリを割り当てる（attach）。
 * 位置は target 側のアドレスで指定するので、target はそれを origin に知らせる必要がある。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 memory after: 10 20 30
 */
#include <mpi.h>
#include <stdio.h>

enum { ORIGIN = 0, TARGET = 1, N = 3 };

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    int memory[N] = {0};
    MPI_Aint address = 0;
    if (rank == TARGET) {
        show(rank, "memory before", memory, N);
        MPI_Win_attach(win, memory, sizeof memory);
        MPI_Get_address(memory, &address);
    }
    MPI_Bcast(&address, 1, MPI_AINT, TARGET, MPI_COMM_WORLD);

    const int values[N] = {10, 20, 30};
    MPI_Win_fence(0, win);
    if (rank == ORIGIN)
        MPI_Put(values, N, MPI_INT, TARGET, address, N, MPI_INT, win);
    MPI_Win_fence(0, win);

    if (rank == TARGET) {
        show(rank, "memory after", memory, N);
        MPI_Win_detach(win, memory);
    }
    MPI_Win_free(&win);

    MPI_Finalize();
    return 0;
}
