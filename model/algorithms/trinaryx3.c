/* A reconstruction of Trinaryx3: three trees that span a torus and share no directed link, each
 * pipelining a third of the data in s segments. From the root, tree X runs along +x, then +y, then
 * +z over the nodes with x != 0, and enters the plane x = 0 by the wrap-around links; trees Y and Z
 * rotate the axes. A reduction runs them backwards, so its operation must commute.
 * Cost: (d + s - 1)(a + nb/3s) each way, where the depth d is about the sum of the torus's sides.
 */
#include <string.h>

#include "model/algorithms/algorithms.h"

enum { MOST_CHILDREN = AXES, LEAST_SEGMENT_BYTES = 16 << 10 };

struct tree {
    int parent, depth; /* the root has no parent */
    int child_count, children[MOST_CHILDREN];
};

/* A side of length 1 has no links, and so no tree. */
struct forest {
    int count, depth, segments;
    struct tree trees[AXES];
};

struct place {
    const int *shape;
    int root[AXES], at[AXES]; /* from the root */
};

static int rank_beside(const struct place *place, int axis, int direction)
{
    int position[AXES];
    for (int i = 0; i < AXES; i++)
        position[i] =
            (place->root[i] + place->at[i] + (i == axis ? direction : 0) + place->shape[i]) %
            place->shape[i];
    return torus_host(place->shape, position);
}

static struct tree tree_along(const struct place *place, int first)
{
    const int *at = place->at, *shape = place->shape;
    int second = (first + 1) % AXES, third = (first + 2) % AXES;
    bool is_on_axis = at[second] == 0 && at[third] == 0;
    struct tree tree = {.parent = -1, .depth = at[first] + at[second] + at[third]};
    if (at[first] == 0 && !is_on_axis)
        tree.depth += shape[first];
    if (tree.depth > 0)
        tree.parent = rank_beside(place,
                                  at[first] == 0 || is_on_axis ? first
                                  : at[third] > 0              ? third
                                                               : second,
                                  -1);
    if (is_on_axis ? at[first] + 1 < shape[first] : at[first] + 1 == shape[first])
        tree.children[tree.child_count++] = rank_beside(place, first, 1);
    if (at[first] > 0 && at[third] == 0 && at[second] + 1 < shape[second])
        tree.children[tree.child_count++] = rank_beside(place, second, 1);
    if (at[first] > 0 && at[third] + 1 < shape[third])
        tree.children[tree.child_count++] = rank_beside(place, third, 1);
    return tree;
}

static struct forest forest_for(const struct collective_call *call, int root)
{
    int shape[AXES];
    if (call->shape && torus_size(call->shape) == call->size)
        memcpy(shape, call->shape, sizeof shape);
    else
        torus_fit(call->size, shape);
    struct place place = {.shape = shape};
    torus_position(shape, root, place.root);
    torus_position(shape, call->rank, place.at);
    for (int axis = 0; axis < AXES; axis++)
        place.at[axis] = (place.at[axis] - place.root[axis] + shape[axis]) % shape[axis];

    struct forest forest = {.depth = shape[0] + shape[1] + shape[2] - 2, .segments = 1};
    for (int axis = 0; axis < AXES; axis++)
        if (shape[axis] > 1)
            forest.trees[forest.count++] = tree_along(&place, axis);
    /* The cost is least at s = sqrt(d nb/3a), and a/b is taken to be the least segment. */
    int64_t most =
        (call->send.bytes / MAX(forest.count, 1) + LEAST_SEGMENT_BYTES - 1) / LEAST_SEGMENT_BYTES;
    while (forest.segments < most &&
           (int64_t)forest.segments * forest.segments < most * forest.depth)
        forest.segments++;
    return forest;
}

static bool is_segment(const struct forest *forest, int segment)
{
    return segment >= 0 && segment < forest->segments;
}

static struct region segment_of(const struct collective_call *call, const struct forest *forest,
                                struct region whole, int tree, int segment)
{
    return shares_of(call, whole, tree * forest->segments + segment, 1,
                     forest->count * forest->segments);
}

/* Both ends of a link work out the same round for each segment, so no send needs buffering. */
static void spread(struct schedule *schedule, const struct collective_call *call,
                   const struct forest *forest, struct region data)
{
    for (int round = 0; round < forest->depth + forest->segments; round++) {
        for (int i = 0; i < forest->count; i++) {
            const struct tree *tree = &forest->trees[i];
            if (tree->parent >= 0 && is_segment(forest, round + 1 - tree->depth))
                schedule_receive(schedule, tree->parent,
                                 segment_of(call, forest, data, i, round + 1 - tree->depth));
        }
        for (int i = 0; i < forest->count; i++) {
            const struct tree *tree = &forest->trees[i];
            for (int child = 0;
                 child < tree->child_count && is_segment(forest, round - tree->depth); child++)
                schedule_send(schedule, tree->children[child],
                              segment_of(call, forest, data, i, round - tree->depth));
        }
        schedule_wait(schedule);
    }
}

struct collection {
    const struct collective_call *call;
    const struct forest *forest;
    struct region sum, inboxes;
    int64_t inbox_bytes;
};

/* The first child's data goes straight into the sum, unless the operand is there already. */
static struct region inbox_for(const struct collection *self, int tree, int child, int segment)
{
    struct region part = segment_of(self->call, self->forest, self->sum, tree, segment);
    return child == 0 && !self->call->in_place
               ? part
               : region_part(self->inboxes, (tree * MOST_CHILDREN + child) * self->inbox_bytes,
                             part.bytes);
}

static void collect_round(struct schedule *schedule, const struct collection *self, int round)
{
    const struct forest *forest = self->forest;
    struct region operand = operand_of(self->call);
    for (int i = 0; i < forest->count; i++) {
        const struct tree *tree = &forest->trees[i];
        int segment = round + 1 - forest->depth + tree->depth;
        for (int child = 0; child < tree->child_count && is_segment(forest, segment); child++)
            schedule_receive(schedule, tree->children[child], inbox_for(self, i, child, segment));
    }
    for (int i = 0; i < forest->count; i++) {
        const struct tree *tree = &forest->trees[i];
        int segment = round - forest->depth + tree->depth;
        if (tree->parent >= 0 && is_segment(forest, segment))
            schedule_send(schedule, tree->parent,
                          segment_of(self->call, forest, tree->child_count ? self->sum : operand, i,
                                     segment));
    }
    schedule_wait(schedule);
    for (int i = 0; i < forest->count; i++) {
        const struct tree *tree = &forest->trees[i];
        int segment = round + 1 - forest->depth + tree->depth;
        for (int child = 0; child < tree->child_count && is_segment(forest, segment); child++)
            schedule_reduce(schedule,
                            child == 0 && !self->call->in_place
                                ? segment_of(self->call, forest, operand, i, segment)
                                : inbox_for(self, i, child, segment),
                            segment_of(self->call, forest, self->sum, i, segment));
    }
}

static void collect(struct schedule *schedule, const struct collective_call *call,
                    const struct forest *forest, struct region sum)
{
    if (forest->count == 0) {
        schedule_copy(schedule, operand_of(call), sum);
        return;
    }
    int64_t inbox_bytes =
        (sum.bytes / call->item_bytes / (forest->count * forest->segments) + 1) * call->item_bytes;
    struct collection self = {call, forest, sum,
                              schedule_scratch(schedule, inbox_bytes * AXES * MOST_CHILDREN),
                              inbox_bytes};
    for (int round = 0; round < forest->depth + forest->segments; round++)
        collect_round(schedule, &self, round);
}

void bcast_trinaryx3(struct schedule *schedule, const struct collective_call *call)
{
    struct forest forest = forest_for(call, call->root);
    spread(schedule, call, &forest, send_block(call, 0));
}

void reduce_trinaryx3(struct schedule *schedule, const struct collective_call *call)
{
    struct forest forest = forest_for(call, call->root);
    collect(schedule, call, &forest,
            call->rank == call->root ? result_of(call)
                                     : schedule_scratch(schedule, call->send.bytes));
}

void allreduce_trinaryx3(struct schedule *schedule, const struct collective_call *call)
{
    struct forest forest = forest_for(call, 0);
    collect(schedule, call, &forest, result_of(call));
    spread(schedule, call, &forest, result_of(call));
}
