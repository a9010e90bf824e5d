/* What `mpisim calibrate` runs. Rank 0 prints lines of: pattern, whether the two ends are on
 * different hosts, pairs at work, bytes, and the microseconds that a message took. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGEST = 4 << 20,
    TRIES = 7,
    BYTES_IN_TRY = 8 << 20,
    MOST_REPEATS = 1000,
    LEAST_REPEATS = 8
};

static char *out, *in;
static int rank, size;

/* A rank without a partner only keeps step. */
static double time_pattern(int partner, int bytes, int is_exchange)
{
    int repeats = BYTES_IN_TRY / bytes;
    repeats = repeats > MOST_REPEATS    ? MOST_REPEATS
              : repeats < LEAST_REPEATS ? LEAST_REPEATS
                                        : repeats;
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < repeats && partner != MPI_PROC_NULL; i++) {
        if (is_exchange) {
            MPI_Sendrecv(i % 2 ? in : out, bytes, MPI_BYTE, partner, 0, i % 2 ? out : in, bytes,
                         MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            continue;
        }
        if (rank < partner)
            MPI_Send(out, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
        MPI_Recv(out, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank > partner)
            MPI_Send(out, bytes, MPI_BYTE, partner, 0, MPI_COMM_WORLD);
    }
    double us = (MPI_Wtime() - start) * 1e6 / repeats / (is_exchange ? 1 : 2);
    MPI_Allreduce(MPI_IN_PLACE, &us, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return us;
}

static void measure(const char *pattern, int is_remote, int pairs, int partner, int bytes)
{
    double us = time_pattern(partner, bytes, strcmp(pattern, "pingpong") != 0);
    if (rank == 0)
        printf("%s %d %d %d %.4f\n", pattern, is_remote, pairs, bytes, us);
}

static void measure_pair(int other, int is_remote)
{
    int partner = rank == 0 ? other : rank == other ? 0 : MPI_PROC_NULL;
    for (int bytes = 4; bytes <= LARGEST; bytes *= 4)
        measure("pingpong", is_remote, 1, partner, bytes);
    measure("exchange", is_remote, 1, partner, LARGEST / 4);
}

int main(int argc, char **argv)
{
    MPI_Comm host;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    out = memset(malloc(LARGEST), 1, LARGEST);
    in = memset(malloc(LARGEST), 1, LARGEST);

    /* The first other rank on rank 0's host, and the first on another. */
    int leader = rank, half = size / 2;
    MPI_Bcast(&leader, 1, MPI_INT, 0, host);
    int others[] = {rank > 0 && leader == 0 ? rank : size, leader != 0 ? rank : size};
    MPI_Allreduce(MPI_IN_PLACE, others, 2, MPI_INT, MPI_MIN, MPI_COMM_WORLD);

    for (int attempt = 0; attempt < TRIES; attempt++) {
        for (int is_remote = 0; is_remote < 2; is_remote++)
            if (others[is_remote] < size)
                measure_pair(others[is_remote], is_remote);
        measure("bisection", others[1] < size, half,
                rank < half       ? rank + half
                : rank < 2 * half ? rank - half
                                  : MPI_PROC_NULL,
                LARGEST / 4);
    }
    free(out);
    free(in);
    MPI_Comm_free(&host);
    MPI_Finalize();
    return 0;
}
