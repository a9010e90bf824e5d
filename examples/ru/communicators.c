/* A process can belong to several communicators, with a rank in each. A collective involves
 * only the members of its communicator, and a message can be received only in the communicator
 * in which it was sent.
 *
 * Процесс может входить в несколько областей связи, и в каждой у него свой номер. В
 * коллективном обмене участвуют только процессы данной области связи, а сообщение можно принять
 * лишь в той области, в которой оно послано.
 *
 * ranks: 4
 * verdict: ok
 * prints: received 2 in the duplicate, then 1 in the world
 */
#include <mpi.h>
#include <stdio.h>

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

    MPI_Comm half, duplicate;
    int half_rank, sum;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    MPI_Comm_rank(half, &half_rank);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, half);
    printf("rank %d is rank %d among the %s ranks, which add up to %d\n", rank, half_rank,
           rank % 2 ? "odd" : "even", sum);

    /* The same processes and the same tag, yet the two messages cannot be confused. */
    MPI_Comm_dup(MPI_COMM_WORLD, &duplicate);
    if (rank == 0) {
        const int first = 1, second = 2;
        MPI_Request requests[2];
        MPI_Isend(&first, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Isend(&second, 1, MPI_INT, 1, 0, duplicate, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    } else if (rank == 1) {
        int in_duplicate, in_world;
        MPI_Recv(&in_duplicate, 1, MPI_INT, 0, 0, duplicate, MPI_STATUS_IGNORE);
        MPI_Recv(&in_world, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("received %d in the duplicate, then %d in the world\n", in_duplicate, in_world);
    }

    MPI_Comm_free(&duplicate);
    MPI_Comm_free(&half);

    MPI_Finalize();
    return 0;
}
