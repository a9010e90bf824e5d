/* Each process says where it runs. The machinefile decides that: with the lines cn331, cn331
 * and cn331-mic0:3, ranks 0 and 1 are on the server and ranks 2 to 4 on its coprocessor. On a
 * real Xeon Phi those need a second executable, built from the same source.
 *
 * Каждый процесс сообщает, где он работает. Это определяет machinefile: при строках cn331,
 * cn331 и cn331-mic0:3 ранги 0 и 1 попадают на хост, а ранги 2–4 — на его сопроцессор. На
 * настоящем Xeon Phi для них нужен второй исполняемый файл, собранный из того же исходного
 * текста.
 *
 * ranks: 5
 * verdict: ok
 * prints: rank 4 of 5 runs on host
 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    char name[MPI_MAX_PROCESSOR_NAME];
    int length;
    MPI_Get_processor_name(name, &length);
    printf("rank %d of %d runs on host %s%s\n", rank, size, name,
           strstr(name, "-mic") ? ", a coprocessor" : "");

    MPI_Finalize();
    return 0;
}
