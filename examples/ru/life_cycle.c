/* Every process calls MPI_Init once and MPI_Finalize once. The processes exist before the one
 * and may go on after the other, but there only a few inquiries, such as these two, are
 * allowed. main returns int, so that the launcher learns how the process ended.
 *
 * Каждый процесс один раз вызывает MPI_Init и один раз MPI_Finalize. Процессы существуют и до
 * инициализации и могут работать после финализации, но там разрешены лишь немногие справочные
 * функции, например эти две. Функция main возвращает int, чтобы система запуска узнала, как
 * завершился процесс.
 *
 * ranks: 2
 * verdict: ok
 * prints: after MPI_Finalize: initialized 1, finalized 1
 */
#include <mpi.h>
#include <stdio.h>

static void report(const char *moment)
{
    int initialized, finalized;
    MPI_Initialized(&initialized); /* It stays true after MPI_Finalize. */
    MPI_Finalized(&finalized);
    printf("%s: initialized %d, finalized %d\n", moment, initialized != 0, finalized != 0);
}

int main(int argc, char **argv)
{
    report("before MPI_Init");
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    report("in between");
    MPI_Finalize();
    if (rank == 0) /* The only process that the standard promises will return. */
        report("after MPI_Finalize");
    return 0;
}
