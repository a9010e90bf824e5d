/* What a rank knows of the other members of a window. */
#include <stdlib.h>
#include <string.h>

#include "libmpi_sim/coll/table.h"
#include "libmpi_sim/rma/window.h"

struct layout {
    int first_with_memory;
    size_t bytes_before[];
};

static void lay_out(struct layout *layout, const struct window_shape shapes[], int count)
{
    while (layout->first_with_memory + 1 < count && shapes[layout->first_with_memory].size == 0)
        layout->first_with_memory++;
    for (int rank = 0; rank < count; rank++)
        layout->bytes_before[rank + 1] = layout->bytes_before[rank] + (size_t)shapes[rank].size;
}

void members_gather(struct window *window, struct window_shape own)
{
    int count = window_member_count(window);
    window->shapes = table_gather(window->comm, &own, 2, MPI_AINT,
                                  sizeof(struct layout) + ((size_t)count + 1) * sizeof(size_t));
    if (table_is_first_to_derive(window->shapes))
        lay_out(window->shapes->derived, window->shapes->rows, count);
    for (int rank = 0; rank < count && count <= MOST_RANKS_WITH_OWN_TABLES; rank++)
        members_find_or_add(window, rank);
}

void members_free(struct window *window)
{
    for (int i = 0; i < window->members_known; i++)
        free(window->members[i]);
    free((void *)window->members);
    object_release(window->shapes);
}

size_t members_bytes_before(const struct window *window, int rank)
{
    return ((const struct layout *)window->shapes->derived)->bytes_before[rank];
}

int members_first_with_memory(const struct window *window)
{
    return ((const struct layout *)window->shapes->derived)->first_with_memory;
}

/* Of the first known member from `rank` on. */
static int64_t place_of(const struct window *window, int rank)
{
    int64_t low = 0;
    for (int64_t high = window->members_known; low < high;) {
        int64_t middle = (low + high) / 2;
        if (window->members[middle]->rank < rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

int members_next_known(const struct window *window, int rank)
{
    if (window->members_known == window_member_count(window))
        return rank;
    int64_t place = place_of(window, rank);
    return place < window->members_known ? window->members[place]->rank
                                         : window_member_count(window);
}

struct member_state *members_find_or_add(struct window *window, int rank)
{
    int64_t place = place_of(window, rank), later = window->members_known - place;
    if (later > 0 && window->members[place]->rank == rank)
        return window->members[place];
    struct window_shape shape = ((const struct window_shape *)window->shapes->rows)[rank];
    struct member_state *member = allocate(1, sizeof *member);
    *member = (struct member_state){rank, .size = shape.size, .unit_bytes = shape.unit_bytes};
    if (window->shared_segment)
        member->shared_base = (char *)window->shared_segment + members_bytes_before(window, rank);
    STAILQ_INIT(&member->unsent);
    STAILQ_INIT(&member->fetching);
    struct member_state **members = window->members =
        (struct member_state **)enlarge_array((void *)window->members, window->members_known++,
                                              &window->members_capacity, sizeof(void *));
    memmove((void *)&members[place + 1], (void *)&members[place], (size_t)later * sizeof(void *));
    return members[place] = member;
}
