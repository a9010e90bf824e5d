/* A three-dimensional FFT by slabs. A[x][y][z] is divided along x, so z and y are transformed
 * locally. One transposition gives B[y][z][x], divided along z, for the transform along x.
 * There can be no more ranks than planes.
 *
 * 3 次元フーリエ変換（スラブ分割）。A[x][y][z] を X 軸で分割し、Z 軸と Y 軸方向の変換を
 * プロセス内で行う。1 回の転置通信で Z 軸分割の B[y][z][x] に並べ替え、X 軸方向に変換する。
 * プロセス数は平面の枚数までしか増やせない。
 *
 * ranks: 4
 * verdict: ok
 * prints: 8 x 4 x 16 points on 4 ranks, equal to the serial result
 */
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { NX = 8, NY = 4, NZ = 16, LONGEST = NZ, POINTS = NX * NY * NZ };

static double complex input(int i, int j, int k)
{
    return (i * i + 3 * j + 5 * k) % 7 + I * ((i + j * k) % 5);
}

/* exp(-2 pi i k / n) */
static double complex twiddle(int k, int n)
{
    return cexp(-2 * acos(-1) * I * k / n);
}

/* Transforms n values that lie stride apart. n is a power of two. */
static void fft(double complex *values, int n, int stride)
{
    if (n == 1)
        return;
    fft(values, n / 2, 2 * stride);
    fft(values + stride, n / 2, 2 * stride);
    double complex joined[LONGEST];
    for (int k = 0; k < n / 2; k++) {
        double complex even = values[2 * k * stride];
        double complex odd = values[(2 * k + 1) * stride] * twiddle(k, n);
        joined[k] = even + odd;
        joined[k + n / 2] = even - odd;
    }
    for (int k = 0; k < n; k++)
        values[k * stride] = joined[k];
}

/* One coefficient straight from the definition, with no FFT and no MPI. */
static double complex serial(int x, int y, int z)
{
    double complex sum = 0;
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            for (int k = 0; k < NZ; k++)
                sum += input(i, j, k) *
                       twiddle(x * i * NY * NZ + y * j * NX * NZ + z * k * NX * NY, POINTS);
    return sum;
}

/* Visits a block in the order of x, then y, then z fastest, whatever the strides in memory.
 * Sender and receiver use the same order with different strides, which swaps the indices. */
static MPI_Datatype make_block(const int counts[3], int x_stride, int y_stride, int z_stride)
{
    const MPI_Aint bytes = sizeof(double complex);
    MPI_Datatype line, plane, block;
    MPI_Type_vector(counts[2], 1, z_stride, MPI_C_DOUBLE_COMPLEX, &line);
    MPI_Type_create_hvector(counts[1], 1, y_stride * bytes, line, &plane);
    MPI_Type_create_hvector(counts[0], 1, x_stride * bytes, plane, &block);
    MPI_Type_commit(&block);
    MPI_Type_free(&line);
    MPI_Type_free(&plane);
    return block;
}

/* One block goes to each rank. The blocks interleave, so they cannot be placed by multiples of
 * a type's extent, as in MPI_Alltoall; MPI_Alltoallw places them in bytes. */
static void transpose(const double complex *from, MPI_Datatype sblock, int sstep,
                      double complex *to, MPI_Datatype rblock, int rstep, MPI_Comm comm)
{
    int size, ones[LONGEST], sdispls[LONGEST], rdispls[LONGEST];
    MPI_Datatype stypes[LONGEST], rtypes[LONGEST];
    MPI_Comm_size(comm, &size);
    for (int peer = 0; peer < size; peer++) {
        ones[peer] = 1;
        sdispls[peer] = peer * sstep * (int)sizeof *from;
        rdispls[peer] = peer * rstep * (int)sizeof *to;
        stypes[peer] = sblock;
        rtypes[peer] = rblock;
    }
    MPI_Alltoallw(from, ones, sdispls, stypes, to, ones, rdispls, rtypes, comm);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    if (NX % size != 0) {
        if (rank == 0)
            fprintf(stderr, "the number of ranks must divide %d\n", NX);
        MPI_Finalize();
        return 1;
    }
    int nx = NX / size, nz = NZ / size;
    static double complex a[POINTS], b[POINTS]; /* Used as [nx][NY][NZ] and [NY][nz][NX]. */
    for (int n = 0; n < nx * NY * NZ; n++)
        a[n] = input(rank * nx + n / (NY * NZ), n / NZ % NY, n % NZ);

    for (int line = 0; line < nx * NY; line++)
        fft(&a[line * NZ], NZ, 1);
    for (int i = 0; i < nx; i++)
        for (int k = 0; k < NZ; k++)
            fft(&a[i * NY * NZ + k], NY, NZ);

    const int counts[3] = {nx, NY, nz};
    MPI_Datatype sblock = make_block(counts, NY * NZ, NZ, 1);
    MPI_Datatype rblock = make_block(counts, 1, nz * NX, NX);
    transpose(a, sblock, nz, b, rblock, nx, MPI_COMM_WORLD);
    MPI_Type_free(&sblock);
    MPI_Type_free(&rblock);

    for (int line = 0; line < NY * nz; line++)
        fft(&b[line * NX], NX, 1);

    int equal = 1;
    for (int n = 0; n < NY * nz * NX; n++)
        equal = equal && cabs(b[n] - serial(n % NX, n / (nz * NX), rank * nz + n / NX % nz)) < 1e-8;
    MPI_Allreduce(MPI_IN_PLACE, &equal, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d x %d x %d points on %d ranks, %s the serial result\n", NX, NY, NZ, size,
               equal ? "equal to" : "DIFFERENT from");

    MPI_Finalize();
    return equal ? 0 : 1;
}
