/* SPMD: every process runs the same program, with its own copy of every variable, globals
 * included. The rank is what makes them act differently.
 *
 * Модель SPMD: все процессы выполняют одну и ту же программу, но у каждого своя копия всех
 * переменных, в том числе глобальных. По-разному они действуют благодаря своему номеру.
 *
 * ranks: 4
 * verdict: ok
 * prints: rank 3 of 4 takes items 75 to 99; its counter is 1
 */
#include <mpi.h>
#include <stdio.h>

enum { ITEMS = 100 };

static int counter;

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    counter++; /* All add 1, and each sees only its own. */
    if (rank == 0)
        printf("only rank 0 takes this branch\n");
    printf("rank %d of %d takes items %d to %d; its counter is %d\n", rank, size,
           ITEMS * rank / size, ITEMS * (rank + 1) / size - 1, counter);

    MPI_Finalize();
    return 0;
}
