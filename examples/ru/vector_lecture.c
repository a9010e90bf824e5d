/* E = A*B + C*D in both styles at once: A, B and C go out by MPI_Send, D by MPI_Scatter, and E
 * comes back by MPI_Gather. The root may not pass one array as both buffers of a collective; it
 * says MPI_IN_PLACE instead.
 *
 * E = A*B + C*D в смешанном стиле: A, B и C рассылаются двухточечным обменом, D — через
 * MPI_Scatter, а E собирается через MPI_Gather. Корню нельзя передавать один массив как оба
 * буфера коллективной операции: для этого есть MPI_IN_PLACE.
 *
 * ranks: 4
 * verdict: ok
 * prints: E[0] = 300, E[99] = 201, equal to the serial result
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>

enum { RANKS = 4, N = 100, PART = N / RANKS };

static float a[N], b[N], c[N], d[N], e[N];

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != RANKS) {
        if (rank == 0)
            fprintf(stderr, "run this with %d ranks\n", RANKS);
        MPI_Finalize();
        return 1;
    }

    float *sent[] = {a, b, c};
    if (rank == 0) {
        for (int i = 0; i < N; i++) {
            a[i] = (float)i;
            b[i] = 2;
            c[i] = (float)(N - i);
            d[i] = 3;
        }
        for (int other = 1; other < RANKS; other++)
            for (int tag = 0; tag < 3; tag++)
                MPI_Send(&sent[tag][other * PART], PART, MPI_FLOAT, other, tag, MPI_COMM_WORLD);
    } else {
        for (int tag = 0; tag < 3; tag++)
            MPI_Recv(sent[tag], PART, MPI_FLOAT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    MPI_Scatter(d, PART, MPI_FLOAT, rank == 0 ? MPI_IN_PLACE : d, PART, MPI_FLOAT, 0,
                MPI_COMM_WORLD);

    for (int i = 0; i < PART; i++)
        e[i] = a[i] * b[i] + c[i] * d[i];
    printf("rank %d has A = %g ... %g and computed E = %g ... %g\n", rank, a[0], a[PART - 1], e[0],
           e[PART - 1]);
    MPI_Gather(rank == 0 ? MPI_IN_PLACE : e, PART, MPI_FLOAT, e, PART, MPI_FLOAT, 0,
               MPI_COMM_WORLD); /* E is whole again. */

    bool equal = true;
    if (rank == 0) {
        /* Small whole numbers, so there is no rounding. */
        for (int i = 0; i < N; i++)
            equal = equal && e[i] == a[i] * b[i] + c[i] * d[i];
        printf("E[0] = %g, E[%d] = %g, %s the serial result\n", e[0], N - 1, e[N - 1],
               equal ? "equal to" : "DIFFERENT from");
    }

    MPI_Finalize();
    return equal ? 0 : 1;
}
