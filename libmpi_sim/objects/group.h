/* Ordered sets of processes, kept as ranges, so that a regular one takes no memory per rank. */
#pragma once

#include "libmpi_sim/runtime/object.h"

/* The processes of `count` ranks from `rank` on. */
struct range {
    int rank, first, stride, count;
};

/* Equal sequences of processes give equal lists, in whatever pieces they were added. */
struct range_list {
    struct range *items;
    int64_t count, capacity;
};

struct group {
    struct object object;
    int size, own_rank, range_count;
    struct range head; /* the first of the ranges */
    const struct range *ranges;
    struct object *lender;     /* of the ranges, if they are not the group's own */
    struct member *by_process; /* of many short ranges, made when they are first searched */
    struct object *session;    /* that it derives from, if any */
};

void ranges_add(struct range_list *list, int first, int stride, int count);
/* Adds the processes of `count` ranks of a group, `step` apart. */
void ranges_add_ranks(struct range_list *list, const struct group *group, int rank, int step,
                      int count);

const struct range *group_range_of(const struct group *group, int rank);

static inline int group_process(const struct group *group, int rank)
{
    if (group->range_count <= 1)
        return group->head.first + rank * group->head.stride;
    const struct range *range = group_range_of(group, rank);
    return range->first + (rank - range->rank) * range->stride;
}

/* Each returns a new reference. */
struct group *group_of_range(int size, int first, int stride);
/* Keeps the items. */
struct group *group_of_ranges(struct range_list list);
/* Holds `lender`, whose ranges these are, and does not read them all. */
struct group *group_borrowing(struct object *lender, const struct range ranges[], int count,
                              int own_rank);
struct group *group_joined(const struct group *first, const struct group *second);
/* The members of `group` that are, or are not, also in `other`. */
struct group *group_filtered(const struct group *group, struct group *other, bool shared);

/* Notes that a new group derives from the same session as `origin`, and returns it. */
struct group *group_derived(struct group *group, const struct group *origin);

/* MPI_UNDEFINED if the process is no member. */
int group_rank_of(struct group *group, int process_number);
/* A process that is there twice, or MPI_UNDEFINED. */
int group_repeated_process(struct group *group);
int group_shared_members(const struct group *first, struct group *second);
int group_comparison(const struct group *first, struct group *second);
uint64_t group_digest(const struct group *group);

/* group_calls.c */
enum group_combination { GROUP_UNION, GROUP_INTERSECTION, GROUP_DIFFERENCE };
enum group_selection { GROUP_INCLUDE, GROUP_EXCLUDE };

int group_export(struct group *group, MPI_Group *handle);
int group_get_size(const struct group *group, int *size);
int group_get_rank(struct group *group, int *rank);
int group_translate_ranks(const struct group *from, int count, const int ranks[], struct group *to,
                          int translated[]);
int group_compare(const struct group *first, struct group *second, int *result);
int group_combine(enum group_combination combination, struct group *first, struct group *second,
                  MPI_Group *created);
int group_select(enum group_selection selection, struct group *group, int count, const int ranks[],
                 MPI_Group *created);
int group_select_ranges(enum group_selection selection, struct group *group, int count,
                        int ranges[][3], MPI_Group *created);
int group_free(MPI_Group *handle);
