/* E = A*B + C*D, handed out with MPI_Scatter and collected with MPI_Send and MPI_Recv.
 * MPI_IN_PLACE leaves the root's own part where it is.
 *
 * E = A*B + C*D: раздача через MPI_Scatter, сбор через MPI_Send и MPI_Recv.
 * MPI_IN_PLACE оставляет часть корня на месте.
 *
 * ranks: 4
 * verdict: ok
 * prints: E[0] = 300, E[99] = 201, sum = 25050
 */
#include <mpi.h>
#include <stdio.h>

enum { N = 100 };

static float a[N], b[N], c[N], d[N], e[N];

static void fill(void)
{
    for (int i = 0; i < N; i++) {
        a[i] = (float)i;
        b[i] = 2;
        c[i] = (float)(N - i);
        d[i] = 3;
    }
}

static void compute(int count)
{
    for (int i = 0; i < count; i++)
        e[i] = a[i] * b[i] + c[i] * d[i];
}

static void print_result(void)
{
    float sum = 0;
    for (int i = 0; i < N; i++)
        sum += e[i];
    printf("E[0] = %g, E[%d] = %g, sum = %g\n", e[0], N - 1, e[N - 1], sum);
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (N % size != 0) {
        if (rank == 0)
            fprintf(stderr, "the number of ranks must divide %d\n", N);
        MPI_Finalize();
        return 1;
    }
    int part = N / size;
    float *inputs[] = {a, b, c, d};

    if (rank == 0)
        fill();
    for (int i = 0; i < 4; i++)
        MPI_Scatter(inputs[i], part, MPI_FLOAT, rank == 0 ? MPI_IN_PLACE : inputs[i], part,
                    MPI_FLOAT, 0, MPI_COMM_WORLD);
    compute(part);
    if (rank == 0) {
        for (int other = 1, first = part; other < size; other++, first += part)
            MPI_Recv(&e[first], part, MPI_FLOAT, other, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        print_result();
    } else {
        MPI_Send(e, part, MPI_FLOAT, 0, 0, MPI_COMM_WORLD);
    }

    MPI_Finalize();
    return 0;
}
