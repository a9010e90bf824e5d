/* Dividing a team's ranks by their colours and keys. */
#include <stdlib.h>

#include "libmpi_sim/coll/table.h"
#include "libmpi_sim/comm/constructors.h"

struct entry {
    int color, key, rank;
};

/* The ranks of one colour from one group of the parent are a part. It is known by where it starts
 * among the sorted entries, and so are its ranges. */
struct outcome {
    int part, rank;            /* of the team's rank with this number */
    int range_count, opposite; /* of the part that starts here; -1 if the other group has none */
};

struct division {
    const struct group *everyone;
    int second_group; /* its first rank in the team */
    struct entry *entries;
    struct outcome *outcomes;
    struct range *ranges;
};

static int compare_parts(const struct entry *first, const struct entry *second, int second_group)
{
    return first->color != second->color
               ? (first->color > second->color) - (first->color < second->color)
               : (first->rank >= second_group) - (second->rank >= second_group);
}

static int compare_entries(const void *left, const void *right, void *second_group)
{
    const struct entry *first = left, *second = right;
    int order = compare_parts(first, second, *(int *)second_group);
    return order                       ? order
           : first->key != second->key ? (first->key > second->key) - (first->key < second->key)
                                       : first->rank - second->rank;
}

static void divide(struct division *self)
{
    const struct entry *entries = self->entries;
    int size = self->everyone->size;
    qsort_r(self->entries, (size_t)size, sizeof *entries, compare_entries, &self->second_group);
    for (int previous = 0, start = 0, end = 0; start < size; previous = start, start = end) {
        struct range_list list = {&self->ranges[start], .capacity = size - start};
        for (; end < size && !compare_parts(&entries[start], &entries[end], self->second_group);
             end++) {
            ranges_add(&list, group_process(self->everyone, entries[end].rank), 1, 1);
            self->outcomes[entries[end].rank].part = start;
            self->outcomes[entries[end].rank].rank = end - start;
        }
        self->outcomes[start].range_count = (int)list.count;
        self->outcomes[start].opposite = -1;
        if (start > 0 && entries[previous].color == entries[start].color) {
            self->outcomes[start].opposite = previous;
            self->outcomes[previous].opposite = start;
        }
    }
}

static struct group *group_of_part(const struct division *self, struct table *table, int part,
                                   int own_rank)
{
    const struct range *ranges = &self->ranges[part];
    int count = self->outcomes[part].range_count;
    return table->is_shared
               ? group_borrowing(&table->object, ranges, count, own_rank)
               : group_of_ranges((struct range_list){
                     allocate_copy(ranges, (size_t)count, sizeof *ranges), count, count});
}

struct comm *comm_part(struct team *team, const struct comm *parent, int color, int key)
{
    const struct group *everyone = team->comm->group;
    size_t size = (size_t)everyone->size;
    struct table *table =
        table_gather(team_next(team), &(struct entry){color, key, team->comm->rank}, 3, MPI_INT,
                     size * (sizeof(struct outcome) + sizeof(struct range)));
    bool is_first = group_process(everyone, 0) == group_process(parent->group, 0);
    struct division division = {everyone, (is_first ? parent->group : parent->peers)->size,
                                table->rows, table->derived,
                                (struct range *)((struct outcome *)table->derived + size)};
    if (table_is_first_to_derive(table))
        divide(&division);

    struct outcome own = division.outcomes[team->comm->rank];
    int opposite = comm_is_inter(parent) ? division.outcomes[own.part].opposite : own.part;
    struct comm *part = NULL;
    if (color != MPI_UNDEFINED && opposite >= 0) {
        struct group *group = group_of_part(&division, table, own.part, own.rank);
        struct group *peers =
            opposite == own.part ? NULL : group_of_part(&division, table, opposite, MPI_UNDEFINED);
        part = comm_new(parent, group, peers);
        object_release(group);
        object_release(peers);
    }
    object_release(table);
    return part;
}
