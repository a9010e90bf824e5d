/* The vector is sent before the future that fills it has been waited for.
 * ranks: 2
 * verdict: buffer-in-use
 * flags: -pthread
 * says: thread
 */
#include <future>
#include <mpi.h>
#include <vector>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    std::vector<int> data(4);
    auto filling = std::async(std::launch::async, [&] {
        for (int i = 0; i < 4; i++)
            data[i] = i;
    });
    MPI_Allreduce(MPI_IN_PLACE, data.data(), 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* <- here */
    filling.get();
    MPI_Finalize();
}
