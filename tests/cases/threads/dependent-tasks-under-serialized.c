/* Dependences put the filling, the exchange and the use in order.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: got=42
 */
#include <mpi.h>
#include <stdio.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int out = 0, in = 0;
#pragma omp parallel num_threads(3)
#pragma omp single
    {
#pragma omp task depend(out : out)
        out = 42;
#pragma omp task depend(in : out) depend(out : in)
        MPI_Sendrecv(&out, 1, MPI_INT, 1 - rank, 0, &in, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp task depend(in : in)
        printf("got=%d\n", in);
    }
    MPI_Finalize();
}
