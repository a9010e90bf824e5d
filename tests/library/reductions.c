#include "harness.h"

#include <complex.h>

#define CHECK_SUM(c_type, type)                                \
    do {                                                       \
        c_type mine = (c_type)(rank + 1), total = 0;           \
        MPI_Allreduce(&mine, &total, 1, type, MPI_SUM, WORLD); \
        CHECK(total == 6);                                     \
    } while (0)

CASE(every_predefined_operation, 3)
{
    const struct {
        MPI_Op op;
        int result;
    } rows[] = {{MPI_SUM, 7}, {MPI_PROD, -90}, {MPI_MIN, -3}, {MPI_MAX, 5},  {MPI_LAND, 1},
                {MPI_LOR, 1}, {MPI_LXOR, 1},   {MPI_BAND, 5}, {MPI_BOR, -3}, {MPI_BXOR, -3}};
    for (int i = 0; i < LENGTH(rows); i++) {
        int mine = rank == 1 ? -3 : rows[i].op == MPI_PROD && rank ? 6 : 5, result;
        MPI_Allreduce(&mine, &result, 1, MPI_INT, rows[i].op, WORLD);
        CHECK(result == rows[i].result);
    }
    CHECK_SUM(signed char, MPI_SIGNED_CHAR);
    CHECK_SUM(short, MPI_SHORT);
    CHECK_SUM(uint64_t, MPI_UINT64_T);
    CHECK_SUM(float, MPI_FLOAT);
    CHECK_SUM(long double, MPI_LONG_DOUBLE);
    CHECK_SUM(float complex, MPI_C_FLOAT_COMPLEX);
    double complex product = I;
    MPI_Allreduce(MPI_IN_PLACE, &product, 1, MPI_C_DOUBLE_COMPLEX, MPI_PROD, WORLD);
    CHECK(product == -I);
}

CASE(locations_break_ties_by_index, 4)
{
    struct {
        double value;
        int index;
    } mine = {rank % 2, rank}, best;
    MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MAXLOC, WORLD);
    CHECK(best.value == 1 && best.index == 1);
    MPI_Allreduce(&mine, &best, 1, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    CHECK(best.value == 0 && best.index == 0);
}

CASE(local_reduction, 1)
{
    int sums[] = {1, 2}, commutes;
    MPI_Reduce_local((int[]){10, 20}, sums, 2, MPI_INT, MPI_SUM);
    MPI_Op_commutative(MPI_SUM, &commutes);
    CHECK(sums[0] == 11 && sums[1] == 22 && commutes);
}

/* The printed digest lets the runner compare the devices. */
CASE(rounding_is_the_same_on_every_rank, 7)
{
    enum { COUNT = 5000 };
    union {
        double real;
        uint64_t bits;
    } *sums = scratch(COUNT, sizeof *sums);
    uint64_t digest = 0, digests[7];
    for (int i = 0; i < COUNT; i++)
        sums[i].real = 1.0 / (3 + rank + i) * (rank % 2 ? 1e9 : -1e-3);
    MPI_Allreduce(MPI_IN_PLACE, sums, COUNT, MPI_DOUBLE, MPI_SUM, WORLD);
    for (int i = 0; i < COUNT; i++)
        digest = digest * 1099511628211U + sums[i].bits;
    MPI_Allgather(&digest, 1, MPI_UINT64_T, digests, 1, MPI_UINT64_T, WORLD);
    CHECK(digests[0] == digest);
    if (rank == 0)
        printf("digest %llx\n", (unsigned long long)digest);
}

CASE(overlapping_collectives_keep_apart, 5)
{
    MPI_Request requests[20];
    int values[20];
    for (int i = 0; i < 20; i++) {
        values[i] = rank + i;
        if (i % 2)
            MPI_Ibcast(&values[i], 1, MPI_INT, i % size, WORLD, &requests[i]);
        else
            MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_MAX, WORLD, &requests[i]);
    }
    for (int i = 0; i < 20; i++)
        MPI_Wait(&requests[rank % 2 ? i : 19 - i], MPI_STATUS_IGNORE);
    for (int i = 0; i < 20; i++)
        CHECK(values[i] == i + (i % 2 ? i % size : size - 1));
}

/* In a real run, a broadcast that repeats the last one sends before it has read its arguments. */
CASE(repeated_calls_carry_new_values, 2)
{
    MPI_Comm comms[2] = {WORLD};
    int given[2], sums[2];
    return_errors();
    MPI_Comm_split(WORLD, 0, -rank, &comms[1]);
    for (int round = 0, which = 0, count = 1, root = 0; round < 300; round++) {
        which ^= draw(8) == 0;
        root ^= draw(8) == 0;
        count = draw(8) ? count : 1 + draw(2);
        given[0] = given[1] = round + rank;
        if (draw(10) == 0)
            FAILS_WITH(MPI_ERR_COUNT, MPI_Bcast(given, -1, MPI_INT, root, comms[which]));
        MPI_Allreduce(given, sums, count, MPI_INT, MPI_SUM, comms[which]);
        CHECK(sums[count - 1] == 2 * round + 1);
        MPI_Bcast(given, count, MPI_INT, root, comms[which]);
        CHECK(given[count - 1] == round + (root ^ which));
    }
    MPI_Comm_free(&comms[1]);
}
