/* The program that commspawn.c starts. Its MPI_COMM_WORLD holds only the workers that were
 * spawned with it; MPI_Comm_get_parent gives the intercommunicator to the parents.
 *
 * commspawn.c が生成するプログラム。MPI_COMM_WORLD には同時に生成されたワーカだけが含まれる。
 * 親とのインターコミュニケータは MPI_Comm_get_parent で取得する。
 *
 * ranks: 3
 * verdict: ok
 * prints: no parent
 * spawned: yes
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Comm parents;
    MPI_Comm_get_parent(&parents);
    if (parents == MPI_COMM_NULL) {
        printf("worker %d has no parent: run commspawn instead\n", rank);
    } else {
        int parent_count, leader;
        MPI_Comm_remote_size(parents, &parent_count);
        MPI_Bcast(&leader, 1, MPI_INT, 0, parents);
        printf("worker %d of %d: parent group of %d, led by rank %d\n", rank, size, parent_count,
               leader);
        MPI_Comm_disconnect(&parents);
    }

    MPI_Finalize();
    return 0;
}
