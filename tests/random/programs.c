/* Random correct programs: `programs FIRST COUNT` runs those seeds, and prints a digest of all that
 * each rank ends up with. Every rank draws the same numbers, and so knows what the others do. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_RANKS = 8,
    LONGEST = 6000,
    STRIDE = 3,
    WORDS = MOST_RANKS * STRIDE * LONGEST,
    OPERATIONS = 8,
    MOST_MESSAGES = 12
};

static uint64_t state, digest;
static unsigned out[WORDS], in[WORDS];
static MPI_Comm comm;
static int rank, size;

static int draw(int choices)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((state >> 33) % (unsigned)choices);
}

/* Now and then past the eager limit. */
static int draw_count(void)
{
    return draw(12) ? draw(20) : draw(LONGEST);
}

static void refill(int words)
{
    for (int i = 0; i < words; i++) {
        out[i] = (unsigned)(digest >> 20) + (unsigned)(rank * 7919 + i);
        in[i] = 0;
    }
}

static void absorb(int words)
{
    for (int i = 0; i < words; i++)
        digest = (digest ^ in[i]) * UINT64_C(1099511628211);
}

/* One item holds `count` numbers, within STRIDE times as many. */
static MPI_Datatype draw_type(int count)
{
    MPI_Datatype bare, type;
    int kind = draw(3), lengths[] = {count / 2, count - count / 2}, places[] = {2 * count, 0};
    if (kind == 0)
        MPI_Type_contiguous(count, MPI_UNSIGNED, &bare);
    else if (kind == 1)
        MPI_Type_vector(count, 1, STRIDE, MPI_UNSIGNED, &bare);
    else
        MPI_Type_indexed(2, lengths, places, MPI_UNSIGNED, &bare);
    MPI_Type_create_resized(bare, 0, (MPI_Aint)sizeof *in * STRIDE * count, &type);
    MPI_Type_commit(&type);
    MPI_Type_free(&bare);
    return type;
}

/* A wildcard is safe because the tags differ. */
static void messages(void)
{
    MPI_Request requests[2 * MOST_MESSAGES];
    int count = draw_count() / 2 + 1, total = 1 + draw(MOST_MESSAGES), started = 0, index;
    refill(total * STRIDE * count);
    for (int tag = 0; tag < total; tag++) {
        int from = draw(size), to = draw(size), is_wild = draw(2), is_synchronous = draw(2),
            at = tag * STRIDE * count;
        MPI_Datatype sent = draw_type(count), received = draw_type(count);
        if (rank == from)
            (is_synchronous ? MPI_Issend : MPI_Isend)(out + at, 1, sent, to, tag, comm,
                                                      &requests[started++]);
        if (rank == to)
            MPI_Irecv(in + at, 1, received, is_wild ? MPI_ANY_SOURCE : from, tag, comm,
                      &requests[started++]);
        MPI_Type_free(&sent);
        MPI_Type_free(&received);
    }
    for (int left = draw(2) ? started : 0; left > 0; left--)
        MPI_Waitany(started, requests, &index, MPI_STATUS_IGNORE);
    MPI_Waitall(started, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(comm);
    absorb(total * STRIDE * count);
}

static void movement(void)
{
    int count = draw_count() + 1, root = draw(size), kind = draw(5);
    MPI_Datatype sent = draw_type(count), received = draw_type(count);
    MPI_Request request = MPI_REQUEST_NULL;
    refill(size * STRIDE * count);
    if (kind == 0)
        MPI_Bcast(rank == root ? out : in, 1, sent, root, comm);
    else if (kind == 1)
        MPI_Igather(out, 1, sent, in, 1, received, root, comm, &request);
    else if (kind == 2)
        MPI_Scatter(out, 1, sent, in, 1, received, root, comm);
    else if (kind == 3)
        MPI_Allgather(out, 1, sent, in, 1, received, comm);
    else
        MPI_Alltoall(out, 1, sent, in, 1, received, comm);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    absorb(size * STRIDE * count);
    MPI_Type_free(&sent);
    MPI_Type_free(&received);
}

static void reduction(void)
{
    int count = draw_count(), root = draw(size), kind = draw(4);
    MPI_Op op = draw(2) ? MPI_BXOR : MPI_MAX;
    refill(size * count);
    if (kind == 0)
        MPI_Reduce(out, in, count, MPI_UNSIGNED, op, root, comm);
    else if (kind == 1)
        MPI_Allreduce(out, in, count, MPI_UNSIGNED, op, comm);
    else if (kind == 2)
        MPI_Scan(out, in, count, MPI_UNSIGNED, op, comm);
    else
        MPI_Reduce_scatter_block(out, in, count, MPI_UNSIGNED, op, comm);
    absorb(kind == 0 && rank != root ? 0 : count);
}

/* Each origin puts into a part of its own, and all accumulate into the part after those. */
static void window(void)
{
    int count = draw(50) + 1, words = (size + 1) * STRIDE * count, uses_locks = draw(2);
    MPI_Datatype placed = draw_type(count);
    MPI_Win win;
    refill(words);
    MPI_Win_create(in, (MPI_Aint)sizeof *in * words, sizeof *in, MPI_INFO_NULL, comm, &win);
    if (!uses_locks)
        MPI_Win_fence(0, win);
    for (int origin = 0; origin < size; origin++) {
        int target = draw(size);
        if (origin != rank)
            continue;
        if (uses_locks)
            MPI_Win_lock(MPI_LOCK_SHARED, target, 0, win);
        MPI_Put(out, count, MPI_UNSIGNED, target, origin * STRIDE * count, 1, placed, win);
        MPI_Accumulate(out, count, MPI_UNSIGNED, target, size * STRIDE * count, count, MPI_UNSIGNED,
                       MPI_BXOR, win);
        if (uses_locks)
            MPI_Win_unlock(target, win);
    }
    if (!uses_locks)
        MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    MPI_Type_free(&placed);
    absorb(words);
}

int main(int argc, char **argv)
{
    static void (*const operations[])(void) = {messages,  messages,  movement, movement,
                                               reduction, reduction, window};
    int world_rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    for (int seed = atoi(argv[1]); seed < atoi(argv[1]) + atoi(argv[2]); seed++) {
        digest = state = (uint64_t)seed;
        int outsider = draw(2 * MOST_RANKS), direction = draw(2) ? 1 : -1;
        MPI_Comm_split(MPI_COMM_WORLD, world_rank == outsider ? MPI_UNDEFINED : 0,
                       direction * world_rank, &comm);
        if (comm != MPI_COMM_NULL) {
            MPI_Comm_rank(comm, &rank);
            MPI_Comm_size(comm, &size);
            for (int i = 0; i < OPERATIONS; i++)
                operations[draw(sizeof operations / sizeof *operations)]();
            MPI_Comm_free(&comm);
        }
        uint64_t own = digest * (2 * (uint64_t)world_rank + 1);
        MPI_Reduce(&own, &digest, 1, MPI_UINT64_T, MPI_BXOR, 0, MPI_COMM_WORLD);
        if (world_rank == 0)
            printf("%d %016llx\n", seed, (unsigned long long)digest);
    }
    MPI_Finalize();
    return 0;
}
