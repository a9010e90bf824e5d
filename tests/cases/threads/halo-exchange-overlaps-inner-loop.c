/* The main thread exchanges the edges while the others work on the inside.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: edge=
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

enum { N = 64 };
static double now[N + 2], next[N + 2];

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < N + 2; i++)
        now[i] = rank + i;
#pragma omp parallel num_threads(4)
    for (int step = 0; step < 3; step++) {
#pragma omp master
        {
            MPI_Request requests[4];
            MPI_Irecv(&now[0], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
            MPI_Irecv(&now[N + 1], 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &requests[1]);
            MPI_Isend(&now[N], 1, MPI_DOUBLE, 1 - rank, 0, MPI_COMM_WORLD, &requests[2]);
            MPI_Isend(&now[1], 1, MPI_DOUBLE, 1 - rank, 1, MPI_COMM_WORLD, &requests[3]);
            MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        }
#pragma omp for schedule(dynamic, 4)
        for (int i = 2; i < N; i++)
            next[i] = (now[i - 1] + now[i + 1]) / 2;
#pragma omp single
        {
            next[1] = (now[0] + now[2]) / 2;
            next[N] = (now[N - 1] + now[N + 1]) / 2;
        }
#pragma omp for
        for (int i = 1; i <= N; i++)
            now[i] = next[i];
    }
    printf("edge=%g\n", now[1]);
    MPI_Finalize();
}
