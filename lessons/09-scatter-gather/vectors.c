#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX = 1000 };
enum { A, B, C, D, E, VECTORS };

static float whole[VECTORS][MAX], part[VECTORS][MAX];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);

    int n = argc > 1 ? atoi(argv[1]) : 100; /* 1 to MAX */
    for (int i = 0; rank == 0 && i < n; i++) {
        whole[A][i] = (float)i;
        whole[B][i] = 2;
        whole[C][i] = (float)(n - i);
        whole[D][i] = 3;
    }

    int count = n / size;
    for (int v = A; v <= D; v++)
        MPI_Scatter(whole[v], count, MPI_FLOAT, part[v], count, MPI_FLOAT, 0, MPI_COMM_WORLD);
    for (int i = 0; i < count; i++)
        part[E][i] = part[A][i] * part[B][i] + part[C][i] * part[D][i];
    MPI_Gather(part[E], count, MPI_FLOAT, whole[E], count, MPI_FLOAT, 0, MPI_COMM_WORLD);

    if (rank == 0) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += whole[E][i];
        printf("%d ranks: E[%d] = %g, sum = %.0f\n", size, n - 1, whole[E][n - 1], sum);
    }

    MPI_Finalize();
    return 0;
}
