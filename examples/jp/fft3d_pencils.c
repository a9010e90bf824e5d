/* A three-dimensional FFT by pencils. The ranks form a grid, and each holds whole lines along
 * only one axis: A[x][y][z], then B[x][z][y], then C[z][y][x]. That takes two transpositions,
 * each within a row or a column of the grid, but it can use more ranks than there are planes.
 *
 * 3 次元フーリエ変換（ペンシル分割）。プロセスを 2 次元に並べ、各プロセスは 1 つの軸方向にだけ
 * 全データを持つ。配列は A[x][y][z]、B[x][z][y]、C[z][y][x] の順に並べ替える。行と列の
 * 部分コミュニケータ内で転置通信が計 2 回必要になるが、平面の枚数より多くのプロセスを使える。
 *
 * ranks: 4
 * verdict: ok
 * prints: 8 x 4 x 16 points on 2 x 2 ranks, equal to the serial result
 */
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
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

/* Does this rank's share, at (row, column) of the grid, and compares it with the serial one. */
static bool transform(int rows, int columns, int row, int column)
{
    MPI_Comm same_row, same_column;
    MPI_Comm_split(MPI_COMM_WORLD, row, column, &same_row);
    MPI_Comm_split(MPI_COMM_WORLD, column, row, &same_column);
    int nx = NX / rows, ny_a = NY / columns, nz = NZ / columns, ny_c = NY / rows;
    /* Used as [nx][ny_a][NZ], [nx][nz][NY] and [nz][ny_c][NX]. */
    static double complex a[POINTS], b[POINTS], c[POINTS];
    for (int n = 0; n < nx * ny_a * NZ; n++)
        a[n] = input(row * nx + n / (ny_a * NZ), column * ny_a + n / NZ % ny_a, n % NZ);

    for (int line = 0; line < nx * ny_a; line++)
        fft(&a[line * NZ], NZ, 1);

    const int zy_counts[3] = {nx, ny_a, nz};
    MPI_Datatype sblock = make_block(zy_counts, ny_a * NZ, NZ, 1);
    MPI_Datatype rblock = make_block(zy_counts, nz * NY, 1, NY);
    transpose(a, sblock, nz, b, rblock, ny_a, same_row);
    MPI_Type_free(&sblock);
    MPI_Type_free(&rblock);

    for (int line = 0; line < nx * nz; line++)
        fft(&b[line * NY], NY, 1);

    const int yx_counts[3] = {nx, ny_c, nz};
    sblock = make_block(yx_counts, nz * NY, 1, NY);
    rblock = make_block(yx_counts, 1, NX, ny_c * NX);
    transpose(b, sblock, ny_c, c, rblock, nx, same_column);
    MPI_Type_free(&sblock);
    MPI_Type_free(&rblock);

    for (int line = 0; line < nz * ny_c; line++)
        fft(&c[line * NX], NX, 1);

    MPI_Comm_free(&same_row);
    MPI_Comm_free(&same_column);
    bool equal = true;
    for (int n = 0; n < nz * ny_c * NX; n++) {
        int x = n % NX, y = row * ny_c + n / NX % ny_c, z = column * nz + n / (ny_c * NX);
        equal = equal && cabs(c[n] - serial(x, y, z)) < 1e-8;
    }
    return equal;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int dims[2] = {0, 0};
    MPI_Dims_create(size, 2, dims);
    if (NY % dims[0] != 0 || NY % dims[1] != 0) {
        if (rank == 0)
            fprintf(stderr, "both sides of the %d x %d grid must divide %d\n", dims[0], dims[1],
                    NY);
        MPI_Finalize();
        return 1;
    }

    int equal = transform(dims[0], dims[1], rank / dims[1], rank % dims[1]);
    MPI_Allreduce(MPI_IN_PLACE, &equal, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d x %d x %d points on %d x %d ranks, %s the serial result\n", NX, NY, NZ, dims[0],
               dims[1], equal ? "equal to" : "DIFFERENT from");

    MPI_Finalize();
    return equal ? 0 : 1;
}
