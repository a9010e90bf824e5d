/* MPI_Comm_split makes one communicator for each colour, with its ranks in the order of the
 * keys. All must call it; a rank that wants no part gives MPI_UNDEFINED and gets MPI_COMM_NULL.
 *
 * MPI_Comm_split は color ごとにコミュニケータを作り、key の小さい順にランク番号を付ける。
 * 全プロセスが呼ぶ必要があり、参加しないプロセスは MPI_UNDEFINED を指定して MPI_COMM_NULL を
 * 受け取る。
 *
 * ranks: 5
 * verdict: ok
 * prints: rank 1 is rank 1 of 2 in colour 1, whose world ranks add up to 4
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int colour = rank == 0 ? MPI_UNDEFINED : rank % 2;
    MPI_Comm part;
    MPI_Comm_split(MPI_COMM_WORLD, colour, -rank /* reverses the order */, &part);
    if (part == MPI_COMM_NULL) {
        printf("rank %d got MPI_COMM_NULL\n", rank);
    } else {
        int part_rank, part_size, sum;
        MPI_Comm_rank(part, &part_rank);
        MPI_Comm_size(part, &part_size);
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, part);
        printf("rank %d is rank %d of %d in colour %d, whose world ranks add up to %d\n", rank,
               part_rank, part_size, colour, sum);
        MPI_Comm_free(&part);
    }

    MPI_Finalize();
    return 0;
}
