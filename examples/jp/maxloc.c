/* MPI_MAXLOC finds the largest value together with the index that came with it, here the rank.
 * Of equal values, the one with the smallest index wins.
 *
 * MPI_MAXLOC は最大値と、その値に付けた指標（ここではランク番号）を求める。最大値が複数あれば
 * 最小の指標が選ばれる。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 out: 6.5 at 2, 7.5 at 1
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, ROOT = 1, N = 2 };

/* The layout that MPI_FLOAT_INT describes. For an int value the datatype is MPI_2INT. */
struct located {
    float value;
    int index;
};

static void show(int rank, const char *label, const struct located *pairs)
{
    printf("rank %d %s: %g at %d, %g at %d\n", rank, label, pairs[0].value, pairs[0].index,
           pairs[1].value, pairs[1].index);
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

    const float data[RANKS][N] = {{2.5F, 5.5F}, {0.5F, 7.5F}, {6.5F, 3.5F}, {4.5F, 7.5F}};
    struct located in[N] = {{data[rank][0], rank}, {data[rank][1], rank}}, out[N];
    show(rank, "in", in);
    MPI_Reduce(in, out, N, MPI_FLOAT_INT, MPI_MAXLOC, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT)
        show(rank, "out", out);

    MPI_Finalize();
    return 0;
}
