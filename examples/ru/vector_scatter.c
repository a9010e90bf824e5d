/* E = A*B + C*D with MPI_Scatter and MPI_Gather. Every rank makes the same calls, and the
 * root has separate arrays for the whole vectors and for its own part.
 *
 * E = A*B + C*D через MPI_Scatter и MPI_Gather. Все процессы делают одни и те же
 * вызовы; целые векторы и своя часть лежат у корня в разных массивах.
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

    static float mine[4][N], result[N];
    if (rank == 0)
        fill();
    for (int i = 0; i < 4; i++)
        MPI_Scatter(inputs[i], part, MPI_FLOAT, mine[i], part, MPI_FLOAT, 0, MPI_COMM_WORLD);
    for (int i = 0; i < part; i++)
        result[i] = mine[0][i] * mine[1][i] + mine[2][i] * mine[3][i];
    MPI_Gather(result, part, MPI_FLOAT, e, part, MPI_FLOAT, 0, MPI_COMM_WORLD);
    if (rank == 0)
        print_result();

    MPI_Finalize();
    return 0;
}
