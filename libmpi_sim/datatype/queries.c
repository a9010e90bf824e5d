/* Questions about datatypes and addresses. */
#include "libmpi_sim/datatype/types.h"

bool type_size_shortcut(struct call_site caller, MPI_Datatype handle, int *size)
{
    (void)caller; /* an answer that cannot fail needs no place */
    bool is_alone =
        process->phase == RANK_INITIALIZED && process->thread_level != MPI_THREAD_MULTIPLE;
    const struct datatype *type = is_alone && size ? object_find(handle, HANDLE_DATATYPE) : NULL;
    return type && type_size(type, NUMBERS(size)) == MPI_SUCCESS;
}

/* MPI_Type_size */
int type_size(const struct datatype *type, struct numbers size)
{
    number_store(size, type->size);
    return MPI_SUCCESS;
}

/* MPI_Type_get_extent, MPI_Type_get_extent_x */
int type_get_extent(const struct datatype *type, MPI_Aint *lb, MPI_Aint *extent)
{
    *lb = type->lb;
    *extent = type->extent;
    return MPI_SUCCESS;
}

/* MPI_Type_get_true_extent, MPI_Type_get_true_extent_x */
int type_get_true_extent(const struct datatype *type, MPI_Aint *lb, MPI_Aint *extent)
{
    *lb = type->true_lb;
    *extent = type->true_extent;
    return MPI_SUCCESS;
}

static int check_usual_recipe(const struct datatype *type)
{
    if (type->recipe.lengths[RECIPE_LARGE_COUNTS] == 0)
        return MPI_SUCCESS;
    return fail(MPI_ERR_TYPE, "datatype was built with large counts, so it needs %s_c",
                function_name(current_call->caller.function));
}

/* MPI_Type_get_envelope */
int type_get_envelope(const struct datatype *type, int *integers, int *addresses, int *types,
                      int *combiner)
{
    RETURN_IF_ERROR(check_usual_recipe(type));
    number_store(NUMBERS(integers), type->recipe.lengths[RECIPE_INTEGERS]);
    number_store(NUMBERS(addresses), type->recipe.lengths[RECIPE_ADDRESSES]);
    number_store(NUMBERS(types), type->recipe.type_count);
    return answer_int(type->recipe.combiner, combiner);
}

/* MPI_Type_get_envelope_c */
int type_get_large_envelope(const struct datatype *type, MPI_Count *integers, MPI_Count *addresses,
                            MPI_Count *counts, MPI_Count *types, int *combiner)
{
    *integers = type->recipe.lengths[RECIPE_INTEGERS];
    *addresses = type->recipe.lengths[RECIPE_ADDRESSES];
    *counts = type->recipe.lengths[RECIPE_LARGE_COUNTS];
    *types = type->recipe.type_count;
    return answer_int(type->recipe.combiner, combiner);
}

/* MPI_Type_get_contents */
int type_get_contents(const struct datatype *type, int most_integers, int most_addresses,
                      int most_types, int integers[], MPI_Aint addresses[], MPI_Datatype types[])
{
    RETURN_IF_ERROR(check_usual_recipe(type));
    return type_get_large_contents(type, most_integers, most_addresses, 0, most_types, integers,
                                   addresses, NULL, types);
}

/* MPI_Type_get_contents_c */
int type_get_large_contents(const struct datatype *type, MPI_Count most_integers,
                            MPI_Count most_addresses, MPI_Count most_counts, MPI_Count most_types,
                            int integers[], MPI_Aint addresses[], MPI_Count counts[],
                            MPI_Datatype types[])
{
    const struct recipe *recipe = &type->recipe;
    const MPI_Count *lengths = recipe->lengths;
    if (recipe->combiner == MPI_COMBINER_NAMED)
        return fail(MPI_ERR_TYPE, "%s is predefined, so it has no contents", datatype_name(type));
    if (most_integers < lengths[RECIPE_INTEGERS] || most_addresses < lengths[RECIPE_ADDRESSES] ||
        most_types < recipe->type_count)
        return fail(MPI_ERR_ARG, "the arrays must hold %d integers, %d addresses and %d datatypes",
                    (int)lengths[RECIPE_INTEGERS], (int)lengths[RECIPE_ADDRESSES],
                    (int)recipe->type_count);
    if (most_counts < lengths[RECIPE_LARGE_COUNTS])
        return fail(MPI_ERR_ARG, "the arrays must hold %ld large counts",
                    lengths[RECIPE_LARGE_COUNTS]);
    for (MPI_Count i = 0; i < lengths[RECIPE_INTEGERS]; i++)
        integers[i] = (int)recipe->numbers[RECIPE_INTEGERS][i];
    for (MPI_Count i = 0; i < lengths[RECIPE_ADDRESSES]; i++)
        addresses[i] = recipe->numbers[RECIPE_ADDRESSES][i];
    for (MPI_Count i = 0; counts && i < lengths[RECIPE_LARGE_COUNTS]; i++)
        counts[i] = recipe->numbers[RECIPE_LARGE_COUNTS][i];
    for (MPI_Count i = 0; i < recipe->type_count; i++)
        types[i] = object_export(object_hold(recipe->types[i]));
    return MPI_SUCCESS;
}

/* MPI_Get_address, MPI_Address */
int address_of(const void *location, MPI_Aint *address)
{
    *address = (MPI_Aint)location;
    return MPI_SUCCESS;
}

/* MPI_Aint_add */
MPI_Aint address_add(MPI_Aint base, MPI_Aint displacement)
{
    return (MPI_Aint)((uintptr_t)base + (uintptr_t)displacement);
}

/* MPI_Aint_diff */
MPI_Aint address_difference(MPI_Aint first, MPI_Aint second)
{
    return (MPI_Aint)((uintptr_t)first - (uintptr_t)second);
}
