/* MPI_Dims_create: of all factorings, the one whose largest and smallest sides are closest. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "libmpi_sim/comm/topology.h"
#include "libmpi_sim/runtime/notation.h"

/* No int has more. */
enum { MOST_DIVISORS = 1600, MOST_FACTORS = 31 };

struct search {
    int *divisors, divisor_count; /* ascending */
    int sides, trial[MOST_FACTORS], best[MOST_FACTORS];
    int best_spread;
};

static void list_divisors(struct search *search, int number)
{
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[search->divisor_count++] = divisor;
    for (int i = search->divisor_count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[search->divisor_count++] = number / search->divisors[i];
}

/* Stops growing once it is larger than any int. */
static int64_t power(int64_t base, int exponent)
{
    int64_t result = 1;
    while (exponent-- > 0 && result <= INT_MAX)
        result *= base;
    return result;
}

static bool has_larger_small_sides(const struct search *search)
{
    int side = search->sides - 1;
    while (side > 0 && search->trial[side] == search->best[side])
        side--;
    return search->trial[side] > search->best[side];
}

/* Sides never increase. */
static void choose_side(struct search *search, int side, int rest)
{
    int left = search->sides - side;
    if (side > 0 && search->best_spread < INT_MAX &&
        power(MAX(1, search->trial[0] - search->best_spread), left) > rest)
        return;
    if (left == 0) {
        int spread = search->trial[0] - search->trial[side - 1];
        if (spread < search->best_spread ||
            (spread == search->best_spread && has_larger_small_sides(search))) {
            search->best_spread = spread;
            memcpy(search->best, search->trial, sizeof search->best);
        }
        return;
    }
    int largest = side > 0 ? MIN(rest, search->trial[side - 1]) : rest;
    for (int i = 0; i < search->divisor_count && search->divisors[i] <= largest; i++) {
        search->trial[side] = search->divisors[i];
        if (rest % search->trial[side] == 0 && power(search->trial[side], left) >= rest)
            choose_side(search, side + 1, rest / search->trial[side]);
    }
}

/* MPI_Dims_create */
int dims_create(int nodes, int dimensions, int sizes[])
{
    if (nodes < 1)
        return fail(MPI_ERR_DIMS, "%s is %d; it must be at least 1", "nnodes", nodes);
    verify_input(sizes, dimensions);
    int rest = nodes, open = 0;
    for (int i = 0; i < dimensions; i++) {
        if (sizes[i] < 0 || (sizes[i] > 0 && rest % sizes[i])) {
            fail_describe("%s is %d, which does not fit a grid of %d", entry_name("dims", i).text,
                          sizes[i], nodes);
            fail_suggest("set every entry of dims that MPI should choose to 0 before the call.");
            return MPI_ERR_DIMS;
        }
        open += sizes[i] == 0;
        rest /= MAX(1, sizes[i]);
    }
    if (open == 0)
        return rest == 1 ? MPI_SUCCESS
                         : fail(MPI_ERR_DIMS,
                                "dims has no entry that is 0, and makes a grid of %d, not %d",
                                nodes / rest, nodes);
    struct search search = {allocate_unset(MOST_DIVISORS * sizeof(int)),
                            .sides = MIN(open, MOST_FACTORS), .best_spread = INT_MAX};
    list_divisors(&search, rest);
    choose_side(&search, 0, rest);
    free(search.divisors);
    for (int i = 0, side = 0; i < dimensions; i++)
        if (sizes[i] == 0)
            sizes[i] = side < search.sides ? search.best[side++] : 1;
    return MPI_SUCCESS;
}
