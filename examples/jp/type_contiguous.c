/* MPI_Type_contiguous joins four adjacent ints into one item. A type must be committed before
 * it is used to communicate. A 0 in the output is an element that the type leaves out.
 *
 * MPI_Type_contiguous は連続する 4 個の整数を 1 つの派生データ型にする。型は通信に使う前に
 * commit しなければならない。出力の 0 は型に含まれない要素である。
 *
 * ranks: 2
 * verdict: ok
 * prints: rank 1 received with the type: 10 11 12 13 0 0
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 6, INTS = 4 };

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
}

/* The size counts only the data. The extent runs from its first byte to its last, with gaps. */
static void describe(MPI_Datatype type)
{
    int bytes;
    MPI_Aint lower_bound, extent;
    MPI_Type_size(type, &bytes);
    MPI_Type_get_extent(type, &lower_bound, &extent);
    printf("size %d bytes, extent %ld bytes\n", bytes, (long)extent);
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

    MPI_Datatype type;
    MPI_Type_contiguous(INTS, MPI_INT, &type);
    MPI_Type_commit(&type);

    int memory[N] = {0};
    if (rank == 0) {
        for (int i = 0; i < N; i++)
            memory[i] = 10 + i;
        describe(type);
        show(rank, "memory", memory, N);
        MPI_Send(memory, 1, type, 1, 0, MPI_COMM_WORLD);
        MPI_Send(memory, 1, type, 1, 1, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(memory, 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        show(rank, "received with the type", memory, N);
        /* A message holds no gaps, so any type with as many ints can receive it. */
        int plain[INTS];
        MPI_Recv(plain, INTS, MPI_INT, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        show(rank, "received as plain ints", plain, INTS);
    }

    MPI_Type_free(&type);
    MPI_Finalize();
    return 0;
}
