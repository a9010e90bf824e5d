/* Each collective against a plain reference, over random rank counts, roots, sizes and types. */
#include "harness.h"

#ifdef __SANITIZE_ADDRESS__
enum { TRIALS = 10 };
#else
enum { TRIALS = 24 };
#endif
enum { MOST_RANKS = 16, HOLE = 0x5a5a5a5a };

/* An item is a map x -> ax + b. Composing two is associative but does not commute. */
struct item {
    unsigned a, b;
};

static struct trial {
    MPI_Comm comm;
    int rank, size, root, count;
    int step; /* words from a to b: 2 leaves a hole after each */
    bool in_place, blocks;
    MPI_Datatype type;
    MPI_Op op;
    int op_kind;
    MPI_Request request;
} t;

#define CALL(blocking, nonblocking, ...)                       \
    (t.blocks ? blocking(__VA_ARGS__, t.comm)                  \
              : (nonblocking(__VA_ARGS__, t.comm, &t.request), \
                 MPI_Wait(&t.request, MPI_STATUS_IGNORE)))

static struct item item_of(int owner, int index)
{
    return (struct item){(unsigned)(2 * owner + 3 + 4 * index),
                         (unsigned)(index + 1) * 2654435761U ^ (unsigned)owner << 20};
}

static struct item combine(struct item x, struct item y)
{
    if (t.op_kind == 0)
        return (struct item){x.a + y.a, x.b + y.b};
    if (t.op_kind == 1)
        return (struct item){x.a > y.a ? x.a : y.a, x.b > y.b ? x.b : y.b};
    return (struct item){x.a * y.a, x.b * y.a + y.b};
}

static struct item get(const unsigned *data, long index)
{
    return (struct item){data[2 * index * t.step], data[(2 * index + 1) * t.step]};
}

static void put(unsigned *data, long index, struct item item)
{
    data[2 * index * t.step] = item.a;
    data[(2 * index + 1) * t.step] = item.b;
}

static void user_op(void *in, void *inout, int *count, MPI_Datatype *type)
{
    CHECK(*type == t.type);
    for (int i = 0; i < *count; i++)
        put(inout, i, combine(get(in, i), get(inout, i)));
}

static unsigned *empty(int count)
{
    unsigned *data = scratch(2 * (size_t)(count + 1) * (size_t)t.step, sizeof *data);
    return memset(data, HOLE & 0xff, 2 * (size_t)(count + 1) * (size_t)t.step * sizeof *data);
}

static unsigned *fill(unsigned *data, int at, int count, int owner, int first)
{
    for (int i = 0; i < count; i++)
        put(data, at + i, item_of(owner, first + i));
    return data;
}

static unsigned *own(int count)
{
    return fill(empty(count), 0, count, t.rank, 0);
}

/* The items from `at` on are the reduction of those from `first` on, over ranks `low` to `high`. */
static void expect(const unsigned *data, int at, int count, int low, int high, int first)
{
    for (int i = 0; i < count; i++) {
        struct item wanted = item_of(low, first + i), got = get(data, at + i);
        for (int owner = low + 1; owner <= high; owner++)
            wanted = combine(wanted, item_of(owner, first + i));
        CHECK(got.a == wanted.a && got.b == wanted.b);
        CHECK(t.step == 1 || data[4L * (at + i) + 1] == HOLE);
    }
}

static void for_each_trial(int largest, void (*run)(void))
{
    for (int i = 0; i < TRIALS; i++) {
        MPI_Datatype pair;
        t.size = 1 + draw(size);
        t.root = draw(t.size);
        t.count = draw(3) ? draw(40) : draw(largest);
        t.step = 1 + draw(2);
        t.in_place = draw(2);
        t.blocks = draw(2);
        t.op_kind = draw(3);
        MPI_Comm_split(WORLD, rank < t.size ? 0 : MPI_UNDEFINED, i % 2 ? rank : -rank, &t.comm);
        if (t.comm == MPI_COMM_NULL)
            continue;
        MPI_Comm_rank(t.comm, &t.rank);
        MPI_Type_vector(2, 1, t.step, MPI_UNSIGNED, &pair);
        MPI_Type_create_resized(pair, 0, 8L * t.step, &t.type);
        MPI_Type_commit(&t.type);
        MPI_Op_create(user_op, t.op_kind < 2, &t.op);
        run();
        MPI_Op_free(&t.op);
        MPI_Type_free(&t.type);
        MPI_Type_free(&pair);
        MPI_Comm_free(&t.comm);
    }
}

static void try_bcast(void)
{
    unsigned *data = own(t.count);
    CALL(MPI_Bcast, MPI_Ibcast, data, t.count, t.type, t.root);
    expect(data, 0, t.count, t.root, t.root, 0);
    CHECK(get(data, t.count).a == HOLE);
}

/* A predefined operation sees an item as two numbers. */
static bool is_predefined(void)
{
    return t.step == 1 && t.op_kind < 2;
}

#define OPERANDS(count)                                                               \
    is_predefined() ? 2 * (count) : (count), is_predefined() ? MPI_UNSIGNED : t.type, \
        !is_predefined() ? t.op                                                       \
        : t.op_kind      ? MPI_MAX                                                    \
                         : MPI_SUM

static void try_reduce(void)
{
    bool in_place = t.in_place && t.rank == t.root;
    unsigned *mine = own(t.count), *result = in_place ? mine : empty(t.count);
    CALL(MPI_Reduce, MPI_Ireduce, in_place ? MPI_IN_PLACE : mine, t.rank == t.root ? result : NULL,
         OPERANDS(t.count), t.root);
    if (t.rank == t.root)
        expect(result, 0, t.count, 0, t.size - 1, 0);
    if (!in_place)
        expect(mine, 0, t.count, t.rank, t.rank, 0);
}

static void try_allreduce(void)
{
    unsigned *mine = own(t.count), *result = t.in_place ? mine : empty(t.count);
    CALL(MPI_Allreduce, MPI_Iallreduce, t.in_place ? MPI_IN_PLACE : mine, result,
         OPERANDS(t.count));
    expect(result, 0, t.count, 0, t.size - 1, 0);
    CHECK(get(result, t.count).a == HOLE);
}

static void try_scan(void)
{
    unsigned *mine = own(t.count), *result = t.in_place ? mine : empty(t.count);
    CALL(MPI_Scan, MPI_Iscan, t.in_place ? MPI_IN_PLACE : mine, result, OPERANDS(t.count));
    expect(result, 0, t.count, 0, t.rank, 0);
}

static void try_exscan(void)
{
    unsigned *mine = own(t.count), *result = t.in_place ? mine : empty(t.count);
    CALL(MPI_Exscan, MPI_Iexscan, t.in_place ? MPI_IN_PLACE : mine, result, OPERANDS(t.count));
    expect(result, 0, t.rank ? t.count : 0, 0, t.rank - 1, 0);
}

/* Blocks of the v calls: unequal, some empty, and stored in reverse order. */
struct layout {
    int counts[MOST_RANKS], places[MOST_RANKS], total;
};

static struct layout layout_of(bool is_even, int salt)
{
    struct layout layout = {.total = t.count * t.size};
    for (int i = 0; i < t.size; i++) {
        layout.counts[i] = is_even ? t.count : t.count * ((i + salt) % 3) / 2;
        layout.places[i] = t.count * (is_even ? i : t.size - 1 - i);
    }
    return layout;
}

static void try_reduce_scatter(void)
{
    for (int is_even = 0; is_even < 2; is_even++) {
        struct layout layout = layout_of(is_even, 0);
        int first = 0;
        unsigned *mine = own(layout.total), *result = t.in_place ? mine : empty(t.count);
        if (is_even)
            CALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block,
                 t.in_place ? MPI_IN_PLACE : mine, result, OPERANDS(t.count));
        else
            CALL(MPI_Reduce_scatter, MPI_Ireduce_scatter, t.in_place ? MPI_IN_PLACE : mine, result,
                 layout.counts, t.type, t.op);
        for (int i = 0; i < t.rank; i++)
            first += layout.counts[i];
        expect(result, 0, layout.counts[t.rank], 0, t.size - 1, first);
    }
}

static void gather_to(bool everyone)
{
    for (int is_even = 0; is_even < 2; is_even++) {
        struct layout layout = layout_of(is_even, 0);
        int count = layout.counts[t.rank];
        bool gets_all = everyone || t.rank == t.root, in_place = t.in_place && gets_all;
        unsigned *all =
            fill(empty(layout.total), layout.places[t.rank], in_place ? count : 0, t.rank, 0);
        const void *mine = in_place ? MPI_IN_PLACE : own(count);
        if (everyone && is_even)
            CALL(MPI_Allgather, MPI_Iallgather, mine, count, t.type, all, count, t.type);
        else if (everyone)
            CALL(MPI_Allgatherv, MPI_Iallgatherv, mine, count, t.type, all, layout.counts,
                 layout.places, t.type);
        else if (is_even)
            CALL(MPI_Gather, MPI_Igather, mine, count, t.type, all, count, t.type, t.root);
        else
            CALL(MPI_Gatherv, MPI_Igatherv, mine, count, t.type, all, layout.counts, layout.places,
                 t.type, t.root);
        for (int i = 0; i < t.size && gets_all; i++)
            expect(all, layout.places[i], layout.counts[i], i, i, 0);
    }
}

static void try_gather(void)
{
    gather_to(false);
}

static void try_allgather(void)
{
    gather_to(true);
}

static void try_scatter(void)
{
    for (int is_even = 0; is_even < 2; is_even++) {
        struct layout layout = layout_of(is_even, 0);
        int count = layout.counts[t.rank];
        unsigned *all = own(layout.total),
                 *mine = t.in_place && t.rank == t.root ? MPI_IN_PLACE : empty(count);
        if (is_even)
            CALL(MPI_Scatter, MPI_Iscatter, all, count, t.type, mine, count, t.type, t.root);
        else
            CALL(MPI_Scatterv, MPI_Iscatterv, all, layout.counts, layout.places, t.type, mine,
                 count, t.type, t.root);
        expect(mine, 0, mine == MPI_IN_PLACE ? 0 : count, t.root, t.root, layout.places[t.rank]);
    }
}

static void try_alltoall(void)
{
    for (int form = 0; form < 3; form++) {
        struct layout layout = layout_of(form == 0, t.rank);
        int offsets[MOST_RANKS];
        MPI_Datatype types[MOST_RANKS];
        unsigned *got = t.in_place ? own(layout.total) : empty(layout.total);
        const void *mine = t.in_place ? MPI_IN_PLACE : own(layout.total);
        for (int i = 0; i < t.size; i++) {
            offsets[i] = layout.places[i] * 8 * t.step;
            types[i] = t.type;
        }
        if (form == 0)
            CALL(MPI_Alltoall, MPI_Ialltoall, mine, t.count, t.type, got, t.count, t.type);
        else if (form == 1)
            CALL(MPI_Alltoallv, MPI_Ialltoallv, mine, layout.counts, layout.places, t.type, got,
                 layout.counts, layout.places, t.type);
        else
            CALL(MPI_Alltoallw, MPI_Ialltoallw, mine, layout.counts, offsets, types, got,
                 layout.counts, offsets, types);
        for (int i = 0; i < t.size; i++)
            expect(got, layout.places[i], layout.counts[i], i, i, layout.places[t.rank]);
    }
}

/* While one rank holds back, nobody's barrier ends. */
static void try_barrier(void)
{
    int done = 0;
    MPI_Request request;
    if (t.rank != t.root) {
        MPI_Ibarrier(t.comm, &request);
        for (int i = 0; i < 20; i++) {
            MPI_Test(&request, &done, MPI_STATUS_IGNORE);
            CHECK(!done);
        }
        MPI_Send(NULL, 0, MPI_INT, t.root, 0, t.comm);
    } else {
        for (int i = 1; i < t.size; i++)
            MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, t.comm, MPI_STATUS_IGNORE);
        MPI_Ibarrier(t.comm, &request);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(barrier, 9)
{
    for_each_trial(1, try_barrier);
}

CASE(bcast, 9)
{
    for_each_trial(150000, try_bcast);
}

CASE(reduce, 9)
{
    for_each_trial(100000, try_reduce);
}

CASE(allreduce, 9)
{
    for_each_trial(60000, try_allreduce);
}

CASE(scan, 9)
{
    for_each_trial(9000, try_scan);
}

CASE(exscan, 9)
{
    for_each_trial(9000, try_exscan);
}

CASE(reduce_scatter, 9)
{
    for_each_trial(5000, try_reduce_scatter);
}

CASE(gather, 9)
{
    for_each_trial(5000, try_gather);
}

CASE(scatter, 9)
{
    for_each_trial(5000, try_scatter);
}

CASE(allgather, 9)
{
    for_each_trial(5000, try_allgather);
}

CASE(alltoall, 9)
{
    for_each_trial(5000, try_alltoall);
}
