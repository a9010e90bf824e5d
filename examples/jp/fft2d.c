/* A two-dimensional FFT. Each rank holds some rows of A[x][y] and transforms them along y. One
 * MPI_Alltoallw transposes the array into B[y][x], with datatypes that swap the indices on the
 * way, and the transform along x is then local too.
 *
 * 2 次元フーリエ変換。A[x][y] を X 軸で分割して Y 軸方向に変換する。次に MPI_Alltoallw による 1
 * 回の転置通信で B[y][x] に並べ替えると、X 軸方向の変換もプロセス内で行える。添字の交換は
 * 派生データ型が受け持つ。
 *
 * ranks: 4
 * verdict: ok
 * prints: 16 x 8 points on 4 ranks, equal to the serial result
 */
#include <complex.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { NX = 16, NY = 8, LONGEST = NX };

static double complex input(int i, int j)
{
    return (i * i + 3 * j) % 7 + I * (i * j % 5);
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
static double complex serial(int x, int y)
{
    double complex sum = 0;
    for (int i = 0; i < NX; i++)
        for (int j = 0; j < NY; j++)
            sum += input(i, j) * twiddle(x * i * NY + y * j * NX, NX * NY);
    return sum;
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

    if (NY % size != 0) {
        if (rank == 0)
            fprintf(stderr, "the number of ranks must divide %d\n", NY);
        MPI_Finalize();
        return 1;
    }
    int nx = NX / size, ny = NY / size; /* This rank uses that many rows of a, and of b. */
    static double complex a[NX][NY], b[NY][NX];

    /* A block leaves row by row. Each row arrives as a column, one place right of the last. */
    MPI_Datatype sblock, column, rblock;
    MPI_Type_vector(nx, ny, NY, MPI_C_DOUBLE_COMPLEX, &sblock);
    MPI_Type_vector(ny, 1, NX, MPI_C_DOUBLE_COMPLEX, &column);
    MPI_Type_create_hvector(nx, 1, sizeof(double complex), column, &rblock);
    MPI_Type_commit(&sblock);
    MPI_Type_commit(&rblock);

    for (int i = 0; i < nx; i++) {
        for (int j = 0; j < NY; j++)
            a[i][j] = input(rank * nx + i, j);
        fft(a[i], NY, 1);
    }
    transpose(&a[0][0], sblock, ny, &b[0][0], rblock, nx, MPI_COMM_WORLD);
    for (int j = 0; j < ny; j++)
        fft(b[j], NX, 1);

    int equal = 1;
    for (int j = 0; j < ny; j++)
        for (int i = 0; i < NX; i++)
            equal = equal && cabs(b[j][i] - serial(i, rank * ny + j)) < 1e-8;
    MPI_Allreduce(MPI_IN_PLACE, &equal, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d x %d points on %d ranks, %s the serial result\n", NX, NY, size,
               equal ? "equal to" : "DIFFERENT from");

    MPI_Type_free(&sblock);
    MPI_Type_free(&column);
    MPI_Type_free(&rblock);
    MPI_Finalize();
    return equal ? 0 : 1;
}
