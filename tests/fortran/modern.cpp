// Correct, unless its argument names a mistake. The tests find the lines by their comments.
#include <array>
#include <iostream>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <vector>

namespace grid {
float edge[4];

template <typename T> void share(std::vector<T> &values, int count, MPI_Datatype type)
{
    MPI_Bcast(values.data(), count, type, 0, MPI_COMM_WORLD); // heap
}
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::string mistake = argc > 1 ? argv[1] : "";
    std::vector<double> values(4, rank + 1.5); // allocation
    std::array<int, 2> pair{rank, rank};
    try {
        grid::share(values, mistake == "heap" ? 5 : 4, MPI_DOUBLE);
        throw std::runtime_error("caught");
    } catch (const std::exception &) {
        MPI_Bcast(pair.data(), 2, MPI_INT, 1, MPI_COMM_WORLD);
    }
    for (int turn = 0; turn < 2; turn++) {
        if (turn == rank)
            std::cout << "rank " << rank << " has " << values[3] << " and " << pair[1] << '\n';
        MPI_Barrier(MPI_COMM_WORLD);
    }
    if (mistake == "type")
        MPI_Bcast(grid::edge, 4, MPI_INT, 0, MPI_COMM_WORLD); // type
    if (mistake == "throw" && rank == 1)
        values.at(9) = 0; // throw
    MPI_Finalize();
}
