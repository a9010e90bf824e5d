/* A team of threads works out the rain of each month, and the main thread sums it over the ranks.
 */
#include <mpi.h>
#include <stdio.h>

static int rain_in(int month)
{
    int rain = 0;
    for (int hour = 0; hour < 720; hour++)
        rain += hour % (month + 2) == 0;
    return rain;
}

int main(int argc, char **argv)
{
    int rank, provided, rain[12] = {0}, overall[12];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#pragma omp parallel num_threads(2)
    {
#pragma omp for nowait
        for (int month = 0; month < 12; month++)
            rain[month] = rain_in(month);
#pragma omp master
        MPI_Allreduce(rain, overall, 12, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("January: %d\n", overall[0]);
    MPI_Finalize();
    return 0;
}
