#include "harness.h"

#include <pthread.h>

enum { THREADS = 4, ROUNDS = 50 };

__attribute__((constructor)) static void ask_for_threads(void)
{
    thread_level = MPI_THREAD_MULTIPLE;
}

static void in_threads(void *(*run)(void *number))
{
    pthread_t threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        pthread_create(&threads[i], NULL, run, &numbers[i]);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void *talk_to_sibling(void *number)
{
    int own = *(int *)number, value, is_main;
    MPI_Is_thread_main(&is_main);
    CHECK(!is_main);
    for (int i = 0; i < ROUNDS; i++) {
        if (own % 2)
            MPI_Ssend(&i, 1, MPI_INT, rank, own / 2, WORLD);
        else
            MPI_Recv(&value, 1, MPI_INT, rank, own / 2, WORLD, MPI_STATUS_IGNORE);
        CHECK(own % 2 || value == i);
    }
    return NULL;
}

CASE(siblings_are_no_deadlock, 2)
{
    in_threads(talk_to_sibling);
}

static void *take_any_message(void *number)
{
    int data[THREADS * ROUNDS] = {0};
    MPI_Message message;
    MPI_Status status;
    for (int i = 0; i < ROUNDS; i++) {
        int length = *(int *)number * ROUNDS + i;
        if (rank == 0) {
            MPI_Send(data, length, MPI_INT, 1, length, WORLD);
            continue;
        }
        MPI_Mprobe(0, MPI_ANY_TAG, WORLD, &message, &status);
        MPI_Mrecv(data, status.MPI_TAG, MPI_INT, &message, &status);
        CHECK(count_in(&status, MPI_INT) == status.MPI_TAG);
    }
    return NULL;
}

CASE(matched_probes_keep_their_messages, 2)
{
    in_threads(take_any_message);
}

static MPI_Comm comms[THREADS];

static void *work_on_own_communicator(void *number)
{
    for (int i = 0; i < 10; i++) {
        MPI_Comm copy;
        int sum;
        MPI_Comm_dup(comms[*(int *)number], &copy);
        MPI_Allreduce(number, &sum, 1, MPI_INT, MPI_SUM, copy);
        CHECK(sum == size * *(int *)number);
        MPI_Comm alone, pair;
        MPI_Comm_split(copy, rank, 0, &alone);
        if (rank < 2) {
            MPI_Intercomm_create(alone, 0, copy, 1 - rank, 9, &pair);
            MPI_Allreduce(number, &sum, 1, MPI_INT, MPI_SUM, pair);
            CHECK(sum == *(int *)number);
        }

        MPI_Comm_free(&copy);
    }
    return NULL;
}

CASE(communicators_are_made_at_once, 3)
{
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    in_threads(work_on_own_communicator);
}

static MPI_Win window;

static void *add_to_other(void *unused)
{
    for (int i = 0, one = 1, old; i < ROUNDS; i++) {
        MPI_Fetch_and_op(&one, &old, MPI_INT, 1 - rank, 0, MPI_SUM, window);
        MPI_Win_flush(1 - rank, window);
        CHECK(old >= i);
    }
    return unused;
}

CASE(one_window_for_all_threads, 2)
{
    int total = 0;
    MPI_Win_create(&total, sizeof total, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock_all(0, window);
    in_threads(add_to_other);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    CHECK(total == THREADS * ROUNDS);
}
