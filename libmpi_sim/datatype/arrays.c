/* Parts of multidimensional arrays, built outwards from the dimension that varies fastest. */
#include <sys/param.h>

#include "libmpi_sim/datatype/types.h"
#include "libmpi_sim/runtime/notation.h"

/* Along one dimension: blocks of `length` indices, `period` apart, from `start` to the end. */
struct selection {
    MPI_Count size, start, length, period;
};

/* Consumes the reference to `row`. The result spans the whole dimension. */
static struct datatype *select_rows(struct datatype *row, struct selection selection)
{
    MPI_Count rest = MAX(0, selection.size - selection.start);
    MPI_Count whole = (rest + selection.period - selection.length) / selection.period;
    MPI_Count tail = MAX(0, rest - whole * selection.period);
    struct datatype *type =
        datatype_strided(whole, selection.period * row->extent,
                         (struct piece){selection.start * row->extent, selection.length, row, 0});
    if (tail > 0) {
        const struct piece pieces[] = {{0, 1, type, 0},
                                       {(selection.size - tail) * row->extent, tail, row, 0}};
        type = datatype_listed(2, allocate_copy(pieces, 2, sizeof *pieces));
        object_release(pieces[0].type);
    }
    datatype_set_bounds(type, 0, selection.size * row->extent);
    object_release(row);
    return type;
}

static int check_array_shape(int dimensions, struct numbers sizes, int order,
                             const struct datatype *old)
{
    if (dimensions < 1)
        return fail(MPI_ERR_ARG, "%s is %d; it must be at least 1", "ndims", dimensions);
    if (order != MPI_ORDER_C && order != MPI_ORDER_FORTRAN)
        return fail(MPI_ERR_ARG, "order is %d, not MPI_ORDER_C or MPI_ORDER_FORTRAN", order);
    MPI_Aint bytes = MAX(old->size, MAX(old->extent, -old->extent));
    for (int i = 0; i < dimensions; i++) {
        if (number_at(sizes, i) < 1)
            return fail(MPI_ERR_ARG, "%s is %d; it must be at least 1", entry_name("sizes", i).text,
                        (int)number_at(sizes, i));
        if (__builtin_mul_overflow(MAX(bytes, 1), number_at(sizes, i), &bytes) ||
            bytes > INT64_MAX / 4)
            return fail(MPI_ERR_ARG, "the new datatype would be larger than any memory");
    }
    return MPI_SUCCESS;
}

static int nth_fastest(int n, int dimensions, int order)
{
    return order == MPI_ORDER_C ? dimensions - 1 - n : n;
}

/* MPI_Type_create_subarray */
int type_subarray(int dimensions, struct numbers sizes, struct numbers subsizes,
                  struct numbers starts, int order, struct datatype *old, MPI_Datatype *created)
{
    RETURN_IF_ERROR(check_array_shape(dimensions, sizes, order, old));
    for (int i = 0; i < dimensions; i++) {
        MPI_Count size = number_at(sizes, i), start = number_at(starts, i),
                  length = number_at(subsizes, i);
        if (length < 0 || start < 0 || start > size - length)
            return fail(MPI_ERR_ARG,
                        "in dimension %d, %ld items from index %ld do not fit a size of %ld", i,
                        length, start, size);
    }
    struct datatype *type = object_hold(old);
    for (int n = 0; n < dimensions; n++) {
        int i = nth_fastest(n, dimensions, order);
        type = select_rows(type, (struct selection){number_at(sizes, i), number_at(starts, i),
                                                    number_at(subsizes, i), number_at(sizes, i)});
    }
    recipe_add(type, RECIPE_INTEGERS, 1, NUMBERS(&dimensions));
    recipe_add_counts(type, RECIPE_INTEGERS, dimensions, sizes);
    recipe_add_counts(type, RECIPE_INTEGERS, dimensions, subsizes);
    recipe_add_counts(type, RECIPE_INTEGERS, dimensions, starts);
    recipe_add(type, RECIPE_INTEGERS, 1, NUMBERS(&order));
    return type_publish(type, MPI_COMBINER_SUBARRAY, old, created);
}

static MPI_Count block_length(MPI_Count size, int distribution, int argument, int ranks)
{
    if (distribution == MPI_DISTRIBUTE_NONE)
        return size;
    if (argument !=
        (process->other_abi ? process->other_abi->default_block_size : MPI_DISTRIBUTE_DFLT_DARG))
        return argument;
    return distribution == MPI_DISTRIBUTE_BLOCK ? howmany(size, ranks) : 1;
}

static int check_distribution(int dimension, MPI_Count size, int distribution, int argument,
                              int ranks)
{
    if (distribution != MPI_DISTRIBUTE_NONE && distribution != MPI_DISTRIBUTE_BLOCK &&
        distribution != MPI_DISTRIBUTE_CYCLIC)
        return fail(MPI_ERR_ARG, "%s is none of the MPI_DISTRIBUTE_ kinds",
                    entry_name("distribs", dimension).text);
    if (ranks < 1)
        return fail(MPI_ERR_ARG, "%s is %d; it must be at least 1",
                    entry_name("psizes", dimension).text, ranks);
    MPI_Count length = block_length(size, distribution, argument, ranks);
    if (length < 1 || (distribution == MPI_DISTRIBUTE_BLOCK && length < howmany(size, ranks)))
        return fail(MPI_ERR_ARG, "in dimension %d, %d blocks of %ld do not cover a size of %ld",
                    dimension, ranks, length, size);
    return MPI_SUCCESS;
}

static MPI_Count product_up_to(MPI_Count most, MPI_Count length, int blocks)
{
    return blocks > most / length ? most : length * blocks;
}

/* MPI_Type_create_darray */
int type_darray(int size, int rank, int dimensions, struct numbers sizes, const int distributions[],
                const int arguments[], const int grid[], int order, struct datatype *old,
                MPI_Datatype *created)
{
    RETURN_IF_ERROR(check_array_shape(dimensions, sizes, order, old));
    MPI_Count ranks = 1;
    for (int i = 0; i < dimensions; i++) {
        RETURN_IF_ERROR(
            check_distribution(i, number_at(sizes, i), distributions[i], arguments[i], grid[i]));
        ranks = MIN(ranks * grid[i], INT64_C(1) << 31);
    }
    if (ranks != size)
        return fail(MPI_ERR_ARG, "psizes describes a grid of %ld ranks, but size is %d", ranks,
                    size);
    RETURN_IF_ERROR(check_rank_in("rank", rank, size));

    struct datatype *type = object_hold(old);
    for (int n = 0; n < dimensions; n++) {
        int i = nth_fastest(n, dimensions, order), coordinate = rank;
        for (int later = i + 1; later < dimensions; later++)
            coordinate /= grid[later]; /* the grid of ranks is row-major in either order */
        MPI_Count whole = number_at(sizes, i),
                  length = block_length(whole, distributions[i], arguments[i], grid[i]);
        type = select_rows(
            type, (struct selection){whole, product_up_to(whole, length, coordinate % grid[i]),
                                     MIN(length, whole), product_up_to(whole, length, grid[i])});
    }
    recipe_add(type, RECIPE_INTEGERS, 3, NUMBERS(((int[]){size, rank, dimensions})));
    recipe_add_counts(type, RECIPE_INTEGERS, dimensions, sizes);
    recipe_add(type, RECIPE_INTEGERS, dimensions, NUMBERS(distributions));
    recipe_add(type, RECIPE_INTEGERS, dimensions, NUMBERS(arguments));
    recipe_add(type, RECIPE_INTEGERS, dimensions, NUMBERS(grid));
    recipe_add(type, RECIPE_INTEGERS, 1, NUMBERS(&order));
    return type_publish(type, MPI_COMBINER_DARRAY, old, created);
}
