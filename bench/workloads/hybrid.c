/* hybrid KIND: the same work for any number of OpenMP threads, with MPI between the steps. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 512, STEPS = 300, DEPTH = 200, LEAST_TASK = 20 };

static double grids[2][SIDE + 2][SIDE + 2];

static double relax(int step, int rank, int size)
{
    double(*now)[SIDE + 2] = grids[step % 2], (*next)[SIDE + 2] = grids[1 - step % 2], sum = 0;
    now[1][1] = 1;
    MPI_Sendrecv(now[SIDE], SIDE + 2, MPI_DOUBLE, (rank + 1) % size, 0, now[0], SIDE + 2,
                 MPI_DOUBLE, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for reduction(+ : sum)
    for (int i = 1; i <= SIDE; i++)
        for (int j = 1; j <= SIDE; j++)
            sum += next[i][j] =
                (now[i - 1][j] + now[i + 1][j] + now[i][j - 1] + now[i][j + 1] + 1) / 4;
    return sum;
}

static int escape_time(double x, double y)
{
    int count = 0;
    for (double a = 0, b = 0; count < DEPTH && a * a + b * b < 4; count++) {
        double next = a * a - b * b + x;
        b = 2 * a * b + y;
        a = next;
    }
    return count;
}

static double draw_rows(int step)
{
    double sum = 0;
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < 24; row++) {
        int own = 0;
        for (int column = 0; column < 100; column++)
            own += escape_time(column * 0.03 - 2, row * 0.05 + step * 1e-4);
#pragma omp critical
        sum += own;
    }
    return sum;
}

static long fibonacci(int n)
{
    long left, right;
    if (n < LEAST_TASK)
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
#pragma omp task shared(left)
    left = fibonacci(n - 1);
    right = fibonacci(n - 2);
#pragma omp taskwait
    return left + right;
}

static double run_tasks(void)
{
    long result = 0;
#pragma omp parallel
#pragma omp single
    result = fibonacci(LEAST_TASK + 5);
    return (double)result;
}

int main(int argc, char **argv)
{
    int rank, size, provided;
    double all = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int step = 0; step < STEPS; step++) {
        double own = strcmp(argv[1], "stencil") == 0   ? relax(step, rank, size)
                     : strcmp(argv[1], "dynamic") == 0 ? draw_rows(step)
                                                       : run_tasks();
        MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%.6g\n", all);
    MPI_Finalize();
    return 0;
}
