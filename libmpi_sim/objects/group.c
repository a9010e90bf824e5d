#include "libmpi_sim/objects/group.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/hash.h"
#include "libmpi_sim/runtime/process.h"

struct member {
    int process, rank;
};

static void add_process(struct range_list *list, int process_number)
{
    struct range *last = list->count > 0 ? &list->items[list->count - 1] : NULL;
    if (last && last->count == 1 && process_number != last->first)
        last->stride = process_number - last->first;
    if (last && process_number == last->first + last->count * last->stride) {
        last->count++;
        return;
    }
    struct range added = {last ? last->rank + last->count : 0, process_number, 1, 1};
    list->items = enlarge_array(list->items, list->count, &list->capacity, sizeof added);
    list->items[list->count++] = added;
}

void ranges_add(struct range_list *list, int first, int stride, int count)
{
    /* After three, the last range has this stride, whatever it was before. */
    for (int i = 0; i < MIN(count, 3); i++)
        add_process(list, first + i * stride);
    if (count > 3)
        list->items[list->count - 1].count += count - 3;
}

void ranges_add_ranks(struct range_list *list, const struct group *group, int rank, int step,
                      int count)
{
    for (int added; count > 0; count -= added, rank += added * step) {
        const struct range *range = group_range_of(group, rank);
        int index = rank - range->rank;
        added = MIN(count, 1 + (step > 0 ? range->count - 1 - index : index) / abs(step));
        ranges_add(list, range->first + index * range->stride, added > 1 ? step * range->stride : 1,
                   added);
    }
}

const struct range *group_range_of(const struct group *group, int rank)
{
    const struct range *low = group->ranges;
    for (int count = group->range_count; count > 1; count -= count / 2)
        low += low[count / 2].rank <= rank ? count / 2 : 0;
    return low;
}

/* Of the process among the range's, or -1. */
static int index_in(const struct range *range, int process_number)
{
    int distance = process_number - range->first, index = distance / range->stride;
    return distance % range->stride == 0 && index >= 0 && index < range->count ? index : -1;
}

static int search_ranges(const struct range ranges[], int count, int process_number)
{
    for (int i = 0; i < count; i++)
        if (index_in(&ranges[i], process_number) >= 0)
            return ranges[i].rank + index_in(&ranges[i], process_number);
    return MPI_UNDEFINED;
}

static void destroy(struct object *object)
{
    struct group *group = (struct group *)object;
    if (!group->lender && group->range_count > 1)
        free((void *)group->ranges);
    free(group->by_process);
    object_release(group->lender);
    object_release(group->session);
}

struct group *group_borrowing(struct object *lender, const struct range ranges[], int count,
                              int own_rank)
{
    struct group *empty = count == 0 ? object_find(MPI_GROUP_EMPTY, HANDLE_GROUP) : NULL;
    if (empty)
        return object_hold(empty);
    struct group *group = object_create(HANDLE_GROUP, sizeof *group, destroy);
    group->size = count > 0 ? ranges[count - 1].rank + ranges[count - 1].count : 0;
    group->own_rank = own_rank;
    group->range_count = count;
    group->head = count > 0 ? ranges[0] : (struct range){.stride = 1};
    group->ranges = count > 1 ? ranges : &group->head;
    group->lender = count > 1 ? object_hold(lender) : NULL;
    return group;
}

struct group *group_of_ranges(struct range_list list)
{
    struct group *group =
        group_borrowing(NULL, list.items, (int)list.count,
                        search_ranges(list.items, (int)list.count, process->host.rank));
    if (list.count <= 1)
        free(list.items);
    return group;
}

struct group *group_of_range(int size, int first, int stride)
{
    const struct range only = {0, first, size > 1 ? stride : 1, size};
    return group_borrowing(NULL, &only, size > 0, search_ranges(&only, 1, process->host.rank));
}

struct group *group_joined(const struct group *first, const struct group *second)
{
    struct range_list list = {0};
    ranges_add_ranks(&list, first, 0, 1, first->size);
    ranges_add_ranks(&list, second, 0, 1, second->size);
    return group_of_ranges(list);
}

struct group *group_derived(struct group *group, const struct group *origin)
{
    if (group->size > 0 && !group->session)
        group->session = object_hold(origin->session);
    return group;
}

static int compare_members(const void *first, const void *second)
{
    return ((const struct member *)first)->process - ((const struct member *)second)->process;
}

/* NULL if the ranges are few enough to be searched one by one. */
static const struct member *sorted_members(struct group *group)
{
    enum { FEW_RANGES = 8, LONG_RANGE = 16 };
    if (group->by_process || group->range_count <= MAX(FEW_RANGES, group->size / LONG_RANGE))
        return group->by_process;
    group->by_process = allocate((size_t)group->size, sizeof(struct member));
    for (int rank = 0; rank < group->size; rank++)
        group->by_process[rank] = (struct member){group_process(group, rank), rank};
    qsort(group->by_process, (size_t)group->size, sizeof(struct member), compare_members);
    return group->by_process;
}

int group_rank_of(struct group *group, int process_number)
{
    if (process_number == process->host.rank)
        return group->own_rank;
    if (!sorted_members(group))
        return search_ranges(group->ranges, group->range_count, process_number);
    const struct member wanted = {process_number, 0};
    const struct member *found =
        bsearch(&wanted, group->by_process, (size_t)group->size, sizeof *found, compare_members);
    return found ? found->rank : MPI_UNDEFINED;
}

/* How many of the first processes of `walked` are certainly all in `other`, or all outside it. */
static int alike_against(struct range walked, const struct range *other, bool *is_inside)
{
    int last = other->first + (other->count - 1) * other->stride, step = abs(walked.stride);
    int to_low = MIN(other->first, last) - walked.first,
        to_high = MAX(other->first, last) - walked.first;
    int to_near = walked.stride > 0 ? to_low : -to_high,
        to_far = walked.stride > 0 ? to_high : -to_low;
    *is_inside = index_in(other, walked.first) >= 0;
    if (to_far < 0)
        return walked.count;
    if (to_near > 0)
        return MIN(walked.count, howmany(to_near, step));
    return walked.stride % other->stride == 0 ? MIN(walked.count, to_far / step + 1) : 1;
}

/* The same against any of `count` ranges. */
static int alike_against_all(struct range walked, const struct range others[], int count,
                             bool *is_inside)
{
    int outside = walked.count;
    *is_inside = false;
    for (int i = 0; i < count; i++) {
        int alike = alike_against(walked, &others[i], is_inside);
        if (*is_inside)
            return alike;
        outside = MIN(outside, alike);
    }
    return outside;
}

static struct range without_first(struct range range, int count)
{
    return (struct range){range.rank + count, range.first + count * range.stride, range.stride,
                          range.count - count};
}

struct group *group_filtered(const struct group *group, struct group *other, bool shared)
{
    struct range_list list = {0};
    for (int i = 0; i < group->range_count; i++) {
        for (struct range rest = group->ranges[i]; rest.count > 0;) {
            bool is_inside = group_rank_of(other, rest.first) != MPI_UNDEFINED;
            int alike = sorted_members(other) ? 1
                                              : alike_against_all(rest, other->ranges,
                                                                  other->range_count, &is_inside);
            if (is_inside == shared)
                ranges_add(&list, rest.first, rest.stride, alike);
            rest = without_first(rest, alike);
        }
    }
    return group_derived(group_of_ranges(list), group);
}

int group_repeated_process(struct group *group)
{
    const struct member *sorted = sorted_members(group);
    for (int i = 1; sorted && i < group->size; i++)
        if (sorted[i].process == sorted[i - 1].process)
            return sorted[i].process;
    for (int i = 1; !sorted && i < group->range_count; i++) {
        for (struct range rest = group->ranges[i]; rest.count > 0;) {
            bool is_inside;
            int alike = alike_against_all(rest, group->ranges, i, &is_inside);
            if (is_inside)
                return rest.first;
            rest = without_first(rest, alike);
        }
    }
    return MPI_UNDEFINED;
}

int group_shared_members(const struct group *first, struct group *second)
{
    struct group *shared = group_filtered(first, second, true);
    int count = shared->size;
    object_release(shared);
    return count;
}

int group_comparison(const struct group *first, struct group *second)
{
    if (first->size != second->size)
        return MPI_UNEQUAL;
    if (first->range_count == second->range_count &&
        (first->ranges == second->ranges ||
         memcmp(first->ranges, second->ranges, (size_t)first->range_count * sizeof first->head) ==
             0))
        return MPI_IDENT;
    return group_shared_members(first, second) == first->size ? MPI_SIMILAR : MPI_UNEQUAL;
}

uint64_t group_digest(const struct group *group)
{
    uint64_t digest = 0;
    for (const struct range *range = group->ranges; range < group->ranges + group->range_count;
         range++)
        digest = hash_pair(hash_pair(digest + (uint64_t)range->count, (uint64_t)range->first),
                           (uint64_t)range->stride);
    return digest;
}
