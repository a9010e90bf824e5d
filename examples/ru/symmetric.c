/* The symmetric model: hosts and coprocessors are ranks of one job, and all compute. One core
 * of a coprocessor is much slower than a host's, so with equal shares the hosts wait;
 * work_split.c mends that. Where there is no coprocessor, all ranks are alike.
 *
 * Модель Symmetric: процессы на хостах и на сопроцессорах входят в одну задачу, и считают все.
 * Одно ядро сопроцессора намного медленнее ядра хоста, поэтому при равных долях хосты
 * простаивают; как это исправить, показано в work_split.c. Если сопроцессоров нет, все процессы
 * одинаковы.
 *
 * ranks: 5
 * verdict: ok
 * prints: pi is about 3.14159265
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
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

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    double mine = area((long long)STRIPS * rank / size, STRIPS * (rank + 1LL) / size), pi;
    double computed = MPI_Wtime();
    MPI_Allreduce(&mine, &pi, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double waited = MPI_Wtime() - computed;

    printf("rank %d on a %s computed for %.0f us and spent %.0f us in MPI_Allreduce\n", rank,
           on_coprocessor() ? "coprocessor" : "host", (computed - start) * 1e6, waited * 1e6);
    if (rank == 0)
        printf("pi is about %.8f\n", pi);

    MPI_Finalize();
    return 0;
}
