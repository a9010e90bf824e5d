/* Says which library it was built against, and which it runs on. */
#include <mpi.h>
#include <stdio.h>

#ifndef MPI_ABI_VERSION
#error "The build system found another MPI's header."
#endif

int main(int count, char **words)
{
    char library[MPI_MAX_LIBRARY_VERSION_STRING];
    int rank, length, one = 1, ranks;
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Get_library_version(library, &length);
    MPI_Reduce(&one, &ranks, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks on %s\n", ranks, library);
    MPI_Finalize();
    return 0;
}
