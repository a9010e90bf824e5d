/* Runs a program of tests/enumerator.py, given as an argument for each rank. A run that finishes
 * appends what every rank saw, as one line, to the descriptor that the first argument names. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERATIONS = 32, MOST_RANKS = 4, NOTHING = -1 };

static int rank, seen[MOST_OPERATIONS], sent[MOST_OPERATIONS];
static MPI_Request requests[MOST_OPERATIONS];

static void complete(const char *name, int at)
{
    int first = 0, index;
    while (first < at && requests[first] == MPI_REQUEST_NULL)
        first++;
    if (first == at)
        return;
    if (strcmp(name, "waitall") == 0)
        MPI_Waitall(at, requests, MPI_STATUSES_IGNORE);
    else if (strcmp(name, "test") == 0)
        MPI_Test(&requests[first], &seen[at], MPI_STATUS_IGNORE);
    else if (MPI_Waitany(at, requests, &index, MPI_STATUS_IGNORE) == MPI_SUCCESS)
        seen[at] = index;
}

static void perform(const char *name, int peer, int tag, int at)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Status status;
    int source = peer < 0 ? MPI_ANY_SOURCE : peer, wanted = tag < 0 ? MPI_ANY_TAG : tag, sum;
    sent[at] = 100 * rank + at;
    if (strcmp(name, "send") == 0)
        MPI_Send(&sent[at], 1, MPI_INT, peer, tag, world);
    else if (strcmp(name, "ssend") == 0)
        MPI_Ssend(&sent[at], 1, MPI_INT, peer, tag, world);
    else if (strcmp(name, "isend") == 0)
        MPI_Isend(&sent[at], 1, MPI_INT, peer, tag, world, &requests[at]);
    else if (strcmp(name, "issend") == 0)
        MPI_Issend(&sent[at], 1, MPI_INT, peer, tag, world, &requests[at]);
    else if (strcmp(name, "recv") == 0)
        MPI_Recv(&seen[at], 1, MPI_INT, source, wanted, world, &status);
    else if (strcmp(name, "irecv") == 0)
        MPI_Irecv(&seen[at], 1, MPI_INT, source, wanted, world, &requests[at]);
    else if (strcmp(name, "probe") == 0) {
        MPI_Probe(source, wanted, world, &status);
        seen[at] = status.MPI_SOURCE;
    } else if (strcmp(name, "barrier") == 0)
        MPI_Barrier(world);
    else if (strcmp(name, "bcast") == 0)
        MPI_Bcast(&sent[at], 1, MPI_INT, peer, world);
    else if (strcmp(name, "reduce") == 0)
        MPI_Reduce(&sent[at], &sum, 1, MPI_INT, MPI_SUM, peer, world);
    else
        complete(name, at);
}

/* In one write, since several executions may run at once. */
static void append_line(int file, int all[][MOST_OPERATIONS], int ranks)
{
    FILE *log = fdopen(file, "a");
    for (int other = 0; other < ranks; other++)
        for (int at = 0; at < MOST_OPERATIONS; at++)
            if (all[other][at] != NOTHING)
                fprintf(log, "%d,%d,%d ", other, at, all[other][at]);
    fputc('\n', log);
    fflush(log);
}

int main(int count, char **words)
{
    static int all[MOST_RANKS][MOST_OPERATIONS];
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int at = 0; at < MOST_OPERATIONS; at++) {
        seen[at] = NOTHING;
        requests[at] = MPI_REQUEST_NULL;
    }
    char *rest = words[rank + 2];
    for (int at = 0; rest; at++) {
        const char *name = strsep(&rest, ":");
        int peer = (int)strtol(strsep(&rest, ":"), NULL, 10),
            tag = (int)strtol(strsep(&rest, ","), NULL, 10);
        perform(name, peer, tag, at);
    }
    MPI_Allgather(seen, MOST_OPERATIONS, MPI_INT, all, MOST_OPERATIONS, MPI_INT, MPI_COMM_WORLD);
    if (rank == 0)
        append_line((int)strtol(words[1], NULL, 10), all, count - 2);
    MPI_Finalize();
}
