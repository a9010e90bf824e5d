/* Runs a program of tests/thread_enumerator.py, and logs which receive got which message.
 *
 *     threaded DESCRIPTOR THREAD...
 *
 * A THREAD is its rank and then its operations, each "/KIND,FIRST,SECOND". Operations are numbered
 * through the whole program, and a message holds the number of its send. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATIONS = 64, MOST_THREADS = 16, LOCKS = 2, ANY = -1 };

struct script {
    const char *text;
    int first_number;
};

static pthread_mutex_t locks[LOCKS] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static int got[MOST_OPERATIONS];

static void perform(char kind, int first, int second, int number)
{
    if (kind == 's')
        MPI_Ssend(&number, 1, MPI_INT, first, second, MPI_COMM_WORLD);
    else if (kind == 'b')
        MPI_Bsend(&number, 1, MPI_INT, first, second, MPI_COMM_WORLD);
    else if (kind == 'r')
        MPI_Recv(&got[number], 1, MPI_INT, first == ANY ? MPI_ANY_SOURCE : first,
                 second == ANY ? MPI_ANY_TAG : second, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else if (kind == 'l')
        pthread_mutex_lock(&locks[first]);
    else
        pthread_mutex_unlock(&locks[first]);
}

static void *follow(void *given)
{
    const struct script *script = given;
    int number = script->first_number;
    for (char *at = strchr(script->text, '/'); at; at = strchr(at, '/')) {
        char kind = at[1];
        int first = (int)strtol(at + 3, &at, 10), second = (int)strtol(at + 1, &at, 10);
        perform(kind, first, second, number++);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int rank, provided, count = 0, number = 1, all[MOST_OPERATIONS];
    pthread_t threads[MOST_THREADS];
    struct script scripts[MOST_THREADS];
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (int i = 2; i < argc; i++) {
        if (strtol(argv[i], NULL, 10) == rank) {
            scripts[count] = (struct script){argv[i], number};
            pthread_create(&threads[count], NULL, follow, &scripts[count]);
            count++;
        }
        for (const char *at = argv[i]; *at; at++)
            number += *at == '/';
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    MPI_Allreduce(got, all, MOST_OPERATIONS, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    char line[8 * MOST_OPERATIONS] = "";
    for (int i = 0; i < MOST_OPERATIONS; i++)
        if (all[i])
            sprintf(line + strlen(line), "%d,%d ", i, all[i]);
    if (rank == 0)
        dprintf((int)strtol(argv[1], NULL, 10), "%s\n", line);
    MPI_Finalize();
    return 0;
}
