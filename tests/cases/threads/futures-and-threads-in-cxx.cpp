/* Futures, a mutex and a condition order the threads.
 * ranks: 2
 * verdict: ok
 * flags: -pthread
 * prints: sum=12
 */
#include <chrono>
#include <condition_variable>
#include <future>
#include <mpi.h>
#include <mutex>
#include <stdio.h>
#include <stdlib.h>
#include <thread>
#include <vector>

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    std::vector<int> data(4);
    std::promise<void> filled;
    std::mutex mutex;
    std::condition_variable changed;
    bool is_summed = false;
    int sum = 0;
    std::thread filler([&] {
        for (int i = 0; i < 4; i++)
            data[i] = i;
        filled.set_value();
    });
    auto summing = std::async(std::launch::async, [&] {
        filled.get_future().wait();
        MPI_Allreduce(MPI_IN_PLACE, data.data(), 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        std::lock_guard<std::mutex> guard(mutex);
        is_summed = true;
        changed.notify_one();
        return 0;
    });
    std::unique_lock<std::mutex> lock(mutex);
    if (!changed.wait_for(lock, std::chrono::seconds(9), [&] { return is_summed; }))
        abort();
    for (int value : data)
        sum += value;
    lock.unlock();
    filler.join();
    printf("sum=%d\n", sum + summing.get());
    MPI_Finalize();
}
