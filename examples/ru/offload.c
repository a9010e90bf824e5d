/* The offload model: the program runs on the host and hands one loop to a coprocessor. Intel's
 * compilers do that with "#pragma offload" and its in and out lists, without MPI; here the same
 * copies are messages, so their cost can be seen. Offloading pays only if it saves more time
 * than the copies over PCI Express take. Where there is no coprocessor, the last rank stands in
 * for it.
 *
 * Модель Offload: программа работает на хосте и передаёт один цикл сопроцессору. Компиляторы
 * Intel делают это без MPI, директивой «#pragma offload» с параметрами in и out; здесь те же
 * копирования записаны как сообщения, чтобы была видна их цена. Выгрузка окупается, только если
 * выигрыш в счёте больше времени передачи по PCI Express. Если сопроцессора нет, его роль
 * играет последний процесс.
 *
 * ranks: 2
 * verdict: ok
 * prints: y[99999] = 199999
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { N = 100000, HOST = 0, IN = 1, OUT = 2 };

static double x[N], y[N];

/* A Xeon Phi is named after its server: cn331-mic0 sits in cn331. */
static bool on_coprocessor(void)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(name, &length);
    return strstr(name, "-mic") != NULL;
}

static void kernel(void)
{
    for (int i = 0; i < N; i++)
        y[i] = 2 * x[i] + 1;
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    int candidate = rank != HOST && on_coprocessor() ? rank : size - 1, device;
    MPI_Allreduce(&candidate, &device, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);

    if (rank == HOST) {
        for (int i = 0; i < N; i++)
            x[i] = i;
        double start = MPI_Wtime();
        kernel();
        printf("the loop takes %.0f us here\n", (MPI_Wtime() - start) * 1e6);

        memset(y, 0, sizeof y);
        start = MPI_Wtime();
        MPI_Send(x, N, MPI_DOUBLE, device, IN, MPI_COMM_WORLD);
        MPI_Recv(y, N, MPI_DOUBLE, device, OUT, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("offloaded, with both copies, it takes %.0f us\n", (MPI_Wtime() - start) * 1e6);
        printf("y[%d] = %g\n", N - 1, y[N - 1]);
    } else if (rank == device) {
        MPI_Recv(x, N, MPI_DOUBLE, HOST, IN, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        double start = MPI_Wtime();
        kernel();
        double seconds = MPI_Wtime() - start;
        MPI_Send(y, N, MPI_DOUBLE, HOST, OUT, MPI_COMM_WORLD);
        printf("the loop alone takes %.0f us on rank %d, %s\n", seconds * 1e6, rank,
               on_coprocessor() ? "a coprocessor" : "a host that stands in");
    }

    MPI_Finalize();
    return 0;
}
