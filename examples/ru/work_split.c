/* On unequal nodes an even split lasts as long as the slowest rank needs. The first run
 * measures each rank's speed, and the second gives out the work in proportion to it, so that
 * all finish at about the same time. On equal nodes the two are alike.
 *
 * На неоднородных узлах счёт с равными долями длится столько, сколько нужно самому медленному
 * процессу. Первый проход измеряет скорость каждого процесса, а второй делит работу
 * пропорционально ей, и все заканчивают почти одновременно. На одинаковых узлах разницы нет.
 *
 * ranks: 5
 * verdict: ok
 * prints: weighted split: pi is about 3.14159265
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STRIPS = 200000 };

/* A Xeon Phi is named after its server: cn331-mic0 sits in cn331. */
static bool on_coprocessor(void)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(name, &length);
    return strstr(name, "-mic") != NULL;
}

/* The area under 4 / (1 + x^2) over some of the strips. All of them add up to pi. */
static double area(int first, int end)
{
    double sum = 0;
    for (int strip = first; strip < end; strip++) {
        double x = (strip + 0.5) / STRIPS;
        sum += 4 / (1 + x * x);
    }
    return sum / STRIPS;
}

/* Each rank's share is in proportion to its weight. Returns its speed in strips a second. */
static double run(const char *name, int rank, int size, double weight)
{
    /* All ranks add the same numbers in the same order, so their borders agree exactly. */
    double *weights = malloc(size * sizeof *weights), before = 0, total = 0;
    MPI_Allgather(&weight, 1, MPI_DOUBLE, weights, 1, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int other = 0; other < size; other++) {
        if (other == rank)
            before = total;
        total += weights[other];
    }
    free(weights);
    int first = (int)(before / total * STRIPS), end = (int)((before + weight) / total * STRIPS);

    double start = MPI_Wtime();
    double mine = area(first, end), pi;
    double seconds = MPI_Wtime() - start, longest;
    MPI_Reduce(&mine, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Reduce(&seconds, &longest, 1, MPI_DOUBLE, MPI_MAX, 0, MPI_COMM_WORLD);

    printf("%s split: rank %d on a %s did %d strips in %.0f us\n", name, rank,
           on_coprocessor() ? "coprocessor" : "host", end - first, seconds * 1e6);
    if (rank == 0) {
        printf("%s split: the slowest rank took %.0f us\n", name, longest * 1e6);
        printf("%s split: pi is about %.8f\n", name, pi);
    }
    return (end - first) / (seconds + MPI_Wtick()); /* A coarse clock may have read 0. */
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    double speed = run("even", rank, size, 1);
    run("weighted", rank, size, speed);

    MPI_Finalize();
    return 0;
}
