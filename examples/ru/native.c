/* The native model: the whole computation runs on coprocessors, and the hosts take no part in
 * it. Normally the machinefile then names only coprocessors; here any other ranks stand aside.
 * Where there is no coprocessor, all ranks compute.
 *
 * Модель Native: всё вычисление идёт на сопроцессорах, а хосты в нём не участвуют. Обычно в
 * machinefile тогда перечислены только сопроцессоры; здесь остальные процессы, если они есть,
 * простаивают. Если сопроцессоров нет, считают все процессы.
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
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int here = on_coprocessor(), coprocessor_ranks;
    MPI_Allreduce(&here, &coprocessor_ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Comm team;
    MPI_Comm_split(MPI_COMM_WORLD, here || coprocessor_ranks == 0 ? 0 : MPI_UNDEFINED, rank, &team);

    if (team == MPI_COMM_NULL) {
        printf("rank %d is on a host, and stands aside\n", rank);
    } else {
        int member, members;
        MPI_Comm_rank(team, &member);
        MPI_Comm_size(team, &members);
        double start = MPI_Wtime();
        double mine = area((long long)STRIPS * member / members, STRIPS * (member + 1LL) / members),
               pi;
        printf("rank %d computed for %.0f us on a %s\n", rank, (MPI_Wtime() - start) * 1e6,
               here ? "coprocessor" : "host");
        MPI_Reduce(&mine, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, team);
        if (member == 0)
            printf("pi is about %.8f\n", pi);
        MPI_Comm_free(&team);
    }

    MPI_Finalize();
    return 0;
}
