// The same for C++: static objects, the streams' formats, and an exception in flight.
#include <mpi.h>

#include <iomanip>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>

static int rank;

struct Noisy {
    std::map<int, std::string> names{{0, "made"}};
    ~Noisy()
    {
        std::cout << rank << ": " << names.size() << " names\n";
    }
};

static Noisy global;

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    static Noisy local;
    for (int i = 0; i <= rank; i++)
        global.names[i] = std::string(40, 'x');
    std::cout << std::setprecision(rank + 2) << (rank % 2 ? std::hex : std::dec);
    try {
        try {
            throw std::runtime_error("thrown by " + std::to_string(rank));
        } catch (...) {
            MPI_Barrier(MPI_COMM_WORLD);
            throw;
        }
    } catch (const std::exception &error) {
        std::cout << error.what() << ' ' << 255 << ' ' << 1.0 / 3 << std::endl;
    }
    MPI_Finalize();
}
