/* MPI_Comm_create_group may be called by several threads at once, under different tags.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: done
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Group all;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
#pragma omp parallel num_threads(2)
    {
        MPI_Comm own;
        MPI_Comm_create_group(MPI_COMM_WORLD, all, omp_get_thread_num(), &own);
        MPI_Barrier(own);
        MPI_Comm_free(&own);
    }
    MPI_Group_free(&all);
    printf("done\n");
    MPI_Finalize();
}
