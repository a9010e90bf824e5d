/* The MPI_Group calls. */
#include <stdlib.h>

#include "libmpi_sim/objects/group.h"
#include "libmpi_sim/runtime/arguments.h"
#include "libmpi_sim/runtime/notation.h"

/* MPI_Comm_group, MPI_Comm_remote_group, MPI_Win_get_group, MPI_File_get_group */
int group_export(struct group *group, MPI_Group *handle)
{
    *handle = object_export(object_hold(group));
    return MPI_SUCCESS;
}

/* MPI_Group_size, MPI_Comm_remote_size */
int group_get_size(const struct group *group, int *size)
{
    *size = group->size;
    return MPI_SUCCESS;
}

/* MPI_Group_rank */
int group_get_rank(struct group *group, int *rank)
{
    *rank = group_rank_of(group, process->host.rank);
    return MPI_SUCCESS;
}

/* MPI_Group_translate_ranks */
int group_translate_ranks(const struct group *from, int count, const int ranks[], struct group *to,
                          int translated[])
{
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_PROC_NULL)
            RETURN_IF_ERROR(check_listed_rank("ranks1", i, ranks[i], from->size));
        translated[i] = ranks[i] == MPI_PROC_NULL
                            ? MPI_PROC_NULL
                            : group_rank_of(to, group_process(from, ranks[i]));
    }
    return MPI_SUCCESS;
}

/* MPI_Group_compare */
int group_compare(const struct group *first, struct group *second, int *result)
{
    *result = group_comparison(first, second);
    return MPI_SUCCESS;
}

/* MPI_Group_union, MPI_Group_intersection, MPI_Group_difference */
int group_combine(enum group_combination combination, struct group *first, struct group *second,
                  MPI_Group *created)
{
    if (combination == GROUP_UNION) {
        struct group *rest = group_filtered(second, first, false);
        *created = object_export(
            group_derived(group_joined(first, rest), first->size > 0 ? first : second));
        object_release(rest);
    } else {
        *created = object_export(group_filtered(first, second, combination == GROUP_INTERSECTION));
    }
    return MPI_SUCCESS;
}

static int finish_selection(enum group_selection selection, struct group *group,
                            struct range_list list, int error, MPI_Group *created)
{
    struct group *picked = group_derived(group_of_ranges(list), group);
    int repeated = group_repeated_process(picked);
    if (!error && repeated != MPI_UNDEFINED)
        error = fail(MPI_ERR_RANK, "rank %d is listed twice", group_rank_of(group, repeated));
    *created = object_export(error                        ? group_of_range(0, 0, 1)
                             : selection == GROUP_INCLUDE ? object_hold(picked)
                                                          : group_filtered(group, picked, false));
    object_release(picked);
    return error;
}

/* MPI_Group_incl, MPI_Group_excl */
int group_select(enum group_selection selection, struct group *group, int count, const int ranks[],
                 MPI_Group *created)
{
    struct range_list list = {0};
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !(error = check_listed_rank("ranks", i, ranks[i], group->size));
         i++)
        ranges_add(&list, group_process(group, ranks[i]), 1, 1);
    return finish_selection(selection, group, list, error, created);
}

static int pick_range(struct range_list *list, const struct group *group, int index, long first,
                      long last, long stride)
{
    if (stride == 0 || (last - first) * stride < 0)
        return fail(MPI_ERR_ARG, "in %s, a stride of %ld never leads from %ld to %ld",
                    entry_name("ranges", index).text, stride, first, last);
    RETURN_IF_ERROR(check_listed_rank("ranges", index, (int)first, group->size));
    long wanted = (last - first) / stride + 1,
         there = (stride > 0 ? group->size - 1 - first : first) / labs(stride) + 1;
    if (wanted > there)
        return check_listed_rank("ranges", index, (int)(first + there * stride), group->size);
    if (list->count > 0 && list->items[list->count - 1].rank > group->size)
        return MPI_SUCCESS; /* there is a repetition already, and counts must not overflow */
    ranges_add_ranks(list, group, (int)first, wanted > 1 ? (int)stride : 1, (int)wanted);
    return MPI_SUCCESS;
}

/* MPI_Group_range_incl, MPI_Group_range_excl */
int group_select_ranges(enum group_selection selection, struct group *group, int count,
                        int ranges[][3], MPI_Group *created)
{
    struct range_list list = {0};
    int error = MPI_SUCCESS;
    for (int i = 0; i < count && !error; i++)
        error = pick_range(&list, group, i, ranges[i][0], ranges[i][1], ranges[i][2]);
    return finish_selection(selection, group, list, error, created);
}

/* MPI_Group_free */
int group_free(MPI_Group *handle)
{
    struct group *group;
    RETURN_IF_ERROR(check_group("group", *handle, &group));
    object_revoke(group);
    *handle = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}
