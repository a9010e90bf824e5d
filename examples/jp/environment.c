/* What a program can ask about its surroundings: the version of the standard, the library, the
 * node's name, the clock's resolution and the largest tag.
 *
 * 実行環境の問い合わせ。規格のバージョン、ライブラリ、ノード名、時計の分解能、タグの上限を
 * 調べる。
 *
 * ranks: 1
 * verdict: ok
 * prints: tags up to 32767 are allowed, as on every MPI
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);

    char host[MPI_MAX_PROCESSOR_NAME], library[MPI_MAX_LIBRARY_VERSION_STRING];
    int version, subversion, length;
    MPI_Get_processor_name(host, &length);
    MPI_Get_version(&version, &subversion);
    MPI_Get_library_version(library, &length);
    library[strcspn(library, ",\n")] = '\0'; /* It can run to many lines. */
    printf("host %s has MPI %d.%d from %s\n", host, version, subversion, library);
    printf("MPI_Wtime ticks every %g us\n", MPI_Wtick() * 1e6);

    int *largest_tag, found; /* The attribute is a pointer to the value. */
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &found);
    if (found && *largest_tag >= 32767) {
        printf("tags up to 32767 are allowed, as on every MPI\n");
        printf("the library on this host allows up to %d\n", *largest_tag);
    }

    MPI_Finalize();
    return 0;
}
