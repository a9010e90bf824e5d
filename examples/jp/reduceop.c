/* A reduction with an operation of our own: the sum of two-dimensional vectors. The operation
 * must be associative; if it is declared commutative too, MPI may combine the ranks in any
 * order.
 *
 * ユーザ定義演算による 2 次元ベクトルの合成。演算は結合的でなければならない。可換と宣言すると、
 * MPI は任意のランク順で演算してよい。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 sum: (10, 0) (10, 4) (10, 8) (10, 12)
 */
#include <mpi.h>
#include <stdio.h>

enum { ROOT = 1, N = 4 };

struct vector {
    float x, y;
};

/* MPI may call this on any piece of the buffers, so it must use *count and not N. */
static void add_vectors(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    const struct vector *term = in;
    struct vector *sum = inout;
    for (int i = 0; i < *count; i++) {
        sum[i].x += term[i].x;
        sum[i].y += term[i].y;
    }
}

static void show(int rank, const char *label, const struct vector *vectors)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < N; i++)
        printf(" (%g, %g)", vectors[i].x, vectors[i].y);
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

    MPI_Datatype vector_type;
    MPI_Type_contiguous(2, MPI_FLOAT, &vector_type);
    MPI_Type_commit(&vector_type);
    MPI_Op add;
    MPI_Op_create(add_vectors, 1 /* commutative */, &add);

    struct vector in[N], sum[N];
    for (int i = 0; i < N; i++)
        in[i] = (struct vector){rank + 1, i};
    show(rank, "in", in);
    MPI_Reduce(in, sum, N, vector_type, add, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT) {
        show(rank, "sum", sum);
        MPI_Reduce_local(in, sum, N, vector_type, add); /* No communication. */
        show(rank, "sum + in", sum);
        int commutative;
        MPI_Op_commutative(add, &commutative);
        printf("the operation is %s\n", commutative ? "commutative" : "not commutative");
    }

    MPI_Op_free(&add);
    MPI_Type_free(&vector_type);

    MPI_Finalize();
    return 0;
}
