/* Each thread fills its partition and makes it ready.
 * ranks: 2
 * verdict: ok
 * flags: -fopenmp
 * prints: last=3
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int rank;

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int data[4];
    MPI_Request request;
    if (rank == 0)
        MPI_Psend_init(data, 4, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(data, 4, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 2; round++) {
        MPI_Start(&request);
#pragma omp parallel for num_threads(4)
        for (int i = 0; i < 4; i++) {
            if (rank == 0) {
                data[i] = i;
                MPI_Pready(i, request);
            } else {
                for (int flag = 0; !flag;)
                    MPI_Parrived(request, i, &flag);
                if (data[i] != i)
                    abort();
            }
        }
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
    printf("last=%d\n", data[3]);
    MPI_Finalize();
}
