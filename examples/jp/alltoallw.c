/* In MPI_Alltoallw each pair of ranks also has its own datatype, so displacements are in bytes.
 * Here a block for an even rank is two adjacent ints, and a block for an odd rank is two ints
 * with a gap between them.
 *
 * MPI_Alltoallw ではプロセスの組ごとにデータ型も指定できるので、位置はバイト数で表す。この
 * 例では、偶数ランクへは連続した整数 2 個を、奇数ランクへは 1 つおきの整数 2 個を送る。
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 1 rbuf after: 12 14 22 24 32 34 42 44
 */
#include <mpi.h>
#include <stdio.h>

enum { RANKS = 4, N = 2, TOTAL = 10 };

/* The bytes that one item spans. sizeof(type) would be the size of the handle. */
static int extent_of(MPI_Datatype type)
{
    MPI_Aint lower_bound, extent;
    MPI_Type_get_extent(type, &lower_bound, &extent);
    return (int)extent;
}

static void show(int rank, const char *label, const int *values, int count)
{
    printf("rank %d %s:", rank, label);
    for (int i = 0; i < count; i++)
        printf(" %d", values[i]);
    printf("\n");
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

    MPI_Datatype spaced, stypes[RANKS], rtypes[RANKS];
    MPI_Type_vector(N, 1, 2, MPI_INT, &spaced);
    MPI_Type_commit(&spaced);
    int scounts[RANKS], sdispls[RANKS], rcounts[RANKS], rdispls[RANKS];
    for (int peer = 0, next_byte = 0; peer < RANKS; peer++) {
        stypes[peer] = peer % 2 ? spaced : MPI_INT;
        scounts[peer] = peer % 2 ? 1 : N;
        sdispls[peer] = next_byte;
        next_byte += scounts[peer] * extent_of(stypes[peer]);
        /* The layouts may differ, as long as both sides describe N ints. */
        rtypes[peer] = MPI_INT;
        rcounts[peer] = N;
        rdispls[peer] = peer * N * extent_of(MPI_INT);
    }

    int sbuf[TOTAL], rbuf[RANKS * N] = {0};
    for (int i = 0; i < TOTAL; i++)
        sbuf[i] = 10 * (rank + 1) + i;
    show(rank, "sbuf", sbuf, TOTAL);
    show(rank, "sdispls in bytes", sdispls, RANKS);
    show(rank, "rbuf before", rbuf, RANKS * N);
    MPI_Alltoallw(sbuf, scounts, sdispls, stypes, rbuf, rcounts, rdispls, rtypes, MPI_COMM_WORLD);
    show(rank, "rbuf after", rbuf, RANKS * N);

    MPI_Type_free(&spaced);

    MPI_Finalize();
    return 0;
}
