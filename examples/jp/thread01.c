/* MPI_Init_thread asks for a level of thread support. The library may provide less, or more, so
 * the program must look at the answer.
 *
 * MPI_Init_thread はスレッドのサポートレベルを要求する。得られるレベルは要求より低いことも
 * 高いこともあるので、provided を必ず確認する。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 0 got MPI_THREAD_MULTIPLE
 */
#include <mpi.h>
#include <stdio.h>

static const char *describe(int level)
{
    if (level == MPI_THREAD_SINGLE)
        return "MPI_THREAD_SINGLE: there may be only one thread";
    if (level == MPI_THREAD_FUNNELED)
        return "MPI_THREAD_FUNNELED: only the main thread may call MPI";
    if (level == MPI_THREAD_SERIALIZED)
        return "MPI_THREAD_SERIALIZED: any thread may call MPI, but one at a time";
    return "MPI_THREAD_MULTIPLE: threads may call MPI at the same time";
}

int main(int argc, char **argv)
{
    int rank, provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    printf("rank %d got %s\n", rank, describe(provided));

    MPI_Finalize();
    return 0;
}
