/* Handles are used again by other threads once they have been freed.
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
    MPI_Comm own[3];
    for (int i = 0; i < 3; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &own[i]);
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 3; round++) {
        MPI_Comm copy;
        MPI_Datatype pair;
        MPI_Group group;
        int data[2] = {0}, size;
        MPI_Comm_split(own[omp_get_thread_num()], 0, rank, &copy);
        MPI_Type_contiguous(2, MPI_INT, &pair);
        MPI_Type_commit(&pair);
        MPI_Comm_group(MPI_COMM_WORLD, &group);
        MPI_Bcast(data, 1, pair, 0, copy);
        MPI_Group_size(group, &size);
        MPI_Group_free(&group);
        MPI_Type_free(&pair);
        MPI_Comm_free(&copy);
    }
    for (int i = 0; i < 3; i++)
        MPI_Comm_free(&own[i]);
    printf("done\n");
    MPI_Finalize();
}
