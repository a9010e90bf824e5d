/* E = A*B + C*D on any number of ranks. MPI_Scatterv and MPI_Gatherv allow unequal parts.
 *
 * E = A*B + C*D при любом числе процессов: MPI_Scatterv и MPI_Gatherv
 * допускают части разной длины.
 *
 * ranks: 3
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
    int counts[size], firsts[size];
    for (int i = 0; i < size; i++) {
        firsts[i] = i * N / size;
        counts[i] = (i + 1) * N / size - firsts[i];
    }
    float *inputs[] = {a, b, c, d};

    if (rank == 0)
        fill();
    for (int i = 0; i < 4; i++)
        MPI_Scatterv(inputs[i], counts, firsts, MPI_FLOAT, rank == 0 ? MPI_IN_PLACE : inputs[i],
                     counts[rank], MPI_FLOAT, 0, MPI_COMM_WORLD);
    compute(counts[rank]);
    MPI_Gatherv(rank == 0 ? MPI_IN_PLACE : e, counts[rank], MPI_FLOAT, e, counts, firsts, MPI_FLOAT,
                0, MPI_COMM_WORLD);
    if (rank == 0)
        print_result();

    MPI_Finalize();
    return 0;
}
