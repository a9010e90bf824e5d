/* Groups, communicators and windows of more than 256 ranks, where simulated ranks share tables. */
#include "../library/harness.h"

static MPI_Group whole_group(void)
{
    MPI_Group group;
    MPI_Comm_group(WORLD, &group);
    return group;
}

/* A group, and the ranks in the world that it should hold. */
struct known_group {
    MPI_Group handle;
    int count, *members;
};

static struct known_group empty_known(void)
{
    return (struct known_group){MPI_GROUP_EMPTY, 0, scratch((size_t)size, sizeof(int))};
}

static int place_in(struct known_group group, int member)
{
    for (int i = 0; i < group.count; i++)
        if (group.members[i] == member)
            return i;
    return MPI_UNDEFINED;
}

static void add_filtered(struct known_group *to, struct known_group from, struct known_group other,
                         bool is_shared)
{
    for (int i = 0; i < from.count; i++)
        if ((place_in(other, from.members[i]) != MPI_UNDEFINED) == is_shared)
            to->members[to->count++] = from.members[i];
}

static void check_members(struct known_group group)
{
    int count, own, *all = scratch((size_t)size, sizeof *all),
                    *found = scratch((size_t)size, sizeof *found);
    MPI_Group world = whole_group(), listed;
    MPI_Group_size(group.handle, &count);
    MPI_Group_rank(group.handle, &own);
    CHECK(count == group.count && own == place_in(group, rank));
    for (int i = 0; i < size; i++)
        all[i] = i;
    MPI_Group_translate_ranks(group.handle, count, all, world, found);
    CHECK(memcmp(found, group.members, (size_t)count * sizeof *found) == 0);
    MPI_Group_translate_ranks(world, size, all, group.handle, found);
    for (int i = 0; i < size; i++)
        CHECK(found[i] == place_in(group, i));
    MPI_Group_incl(world, count, group.members, &listed);
    MPI_Group_compare(listed, group.handle, &count);
    CHECK(count == MPI_IDENT);
}

static struct known_group draw_selection(struct known_group from)
{
    struct known_group picked = empty_known(), rest = empty_known();
    int ranges[40][3], count = 0, longest = draw(2) ? 3 : from.count;
    for (int tries = 1 + draw(longest == 3 ? 40 : 4); tries > 0; tries--, count++) {
        int first = draw(from.count), stride = (1 + draw(6)) * (draw(3) ? 1 : -1), last = first;
        for (int more = draw(longest); more > 0 && last + stride >= 0 && last + stride < from.count;
             more--)
            last += stride;
        memcpy(ranges[count], (int[]){first, last, stride}, sizeof *ranges);
        bool repeats = false;
        for (int at = first; at != last + stride; at += stride)
            repeats |= place_in(picked, from.members[at]) != MPI_UNDEFINED;
        for (int at = first; at != last + stride && !repeats; at += stride)
            picked.members[picked.count++] = from.members[at];
        if (repeats)
            FAILS_WITH(MPI_ERR_RANK,
                       MPI_Group_range_incl(from.handle, count-- + 1, ranges, &rest.handle));
    }
    add_filtered(&rest, from, picked, false);
    MPI_Group_range_incl(from.handle, count, ranges, &picked.handle);
    MPI_Group_range_excl(from.handle, count, ranges, &rest.handle);
    return draw(2) ? picked : rest;
}

static struct known_group draw_combination(struct known_group first, struct known_group second)
{
    struct known_group made = empty_known();
    int kind = draw(3);
    add_filtered(&made, first, kind == 0 ? first : second, kind < 2);
    if (kind == 0)
        add_filtered(&made, second, first, false);
    (kind == 0   ? MPI_Group_union
     : kind == 1 ? MPI_Group_intersection
                 : MPI_Group_difference)(first.handle, second.handle, &made.handle);
    return made;
}

CASE(groups_agree_with_lists, 300)
{
    struct known_group pool[8] = {{whole_group(), size, scratch((size_t)size, sizeof(int))}};
    for (int i = 0; i < size; i++)
        pool[0].members[i] = i;
    for (int i = 1; i < LENGTH(pool); i++)
        pool[i] = pool[0];
    return_errors();
    for (int round = 0; round < 500 && rank % 149 == 0; round++) {
        struct known_group first = pool[draw(LENGTH(pool))], second = pool[draw(LENGTH(pool))],
                           made = draw(2) ? draw_selection(first) : draw_combination(first, second);
        check_members(made);
        if (made.count > 0)
            pool[1 + draw(LENGTH(pool) - 1)] = made;
    }
}

static int color_of(int member)
{
    return member % 7 == 3 ? MPI_UNDEFINED : member / 10 % 3;
}

static int key_of(int member)
{
    return member * 7919 % 101 - 50;
}

static void check_order(MPI_Group handle, int parity)
{
    struct known_group wanted = empty_known();
    for (int key = -50; key <= 50; key++)
        for (int member = 0; member < size; member++)
            if (key_of(member) == key && color_of(member) == color_of(rank) && member % 2 != parity)
                wanted.members[wanted.count++] = member;
    wanted.handle = handle;
    check_members(wanted);
}

CASE(splits_order_by_key, 300)
{
    MPI_Comm half, both, part;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm_split(WORLD, color_of(rank), key_of(rank), &part);
    CHECK((part == MPI_COMM_NULL) == (color_of(rank) == MPI_UNDEFINED));
    if (part != MPI_COMM_NULL) {
        MPI_Comm_group(part, &group);
        MPI_Comm_free(&part);
    }
    MPI_Comm_split(WORLD, rank % 2, 0, &half);
    MPI_Intercomm_create(half, 0, WORLD, 1 - rank % 2, 0, &both);
    MPI_Comm_split(both, color_of(rank), key_of(rank), &part);
    if (part != MPI_COMM_NULL) {
        check_order(group, -1);
        MPI_Comm_group(part, &group);
        check_order(group, 1 - rank % 2);
        MPI_Comm_remote_group(part, &group);
        check_order(group, rank % 2);
    }
    int merged_rank;
    MPI_Intercomm_merge(both, rank % 2 == 0, &part);
    MPI_Comm_rank(part, &merged_rank);
    CHECK(merged_rank == rank / 2 + (rank % 2 ? 0 : size / 2));
}

CASE(edges_reach_both_ends, 300)
{
    MPI_Comm graph;
    int source = (rank + 5) % size, in[2], out[2], in_weights[2], out_weights[2], weighted;
    MPI_Dist_graph_create(WORLD, 1, &source, (int[]){2},
                          (int[]){(source + 1) % size, (source + 9) % size},
                          (int[]){source, size + source}, MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, in, out, &weighted);
    CHECK(in[0] == 2 && out[0] == 2 && weighted);
    MPI_Dist_graph_neighbors(graph, 2, in, in_weights, 2, out, out_weights);
    CHECK(out[0] == (rank + 1) % size && out[1] == (rank + 9) % size && out_weights[0] == rank);
    for (int i = 0; i < 2; i++)
        CHECK(in_weights[i] == ((in[i] + 1) % size == rank ? in[i] : size + in[i]));
    CHECK(in[0] != in[1]);
}

CASE(windows_serve_every_kind_of_epoch, 300)
{
    int *cells, next = (rank + 1) % size, previous = (rank + size - 1) % size, got = -1;
    MPI_Win window;
    MPI_Group origin, target;
    MPI_Win_allocate((MPI_Aint)sizeof(int[3]) + rank % 2, rank % 2 ? 1 : sizeof(int), MPI_INFO_NULL,
                     WORLD, (void *)&cells, &window);
    MPI_Aint second = next % 2 ? sizeof(int) : 1;
    cells[2] = 0;
    MPI_Win_fence(0, window);
    MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    CHECK(cells[0] == previous);

    MPI_Group_incl(whole_group(), 1, &previous, &origin);
    MPI_Group_incl(whole_group(), 1, &next, &target);
    MPI_Win_post(origin, 0, window);
    MPI_Win_start(target, 0, window);
    MPI_Put(&next, 1, MPI_INT, next, second, 1, MPI_INT, window);
    MPI_Win_complete(window);
    MPI_Win_wait(window);
    CHECK(cells[1] == rank);

    /* Rank 0's exclusive lock must keep out those who have locked all. */
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 0) {
        for (double until = MPI_Wtime() + 0.002; MPI_Wtime() < until;)
            MPI_Win_sync(window);
        CHECK(cells[2] == 0);
        MPI_Win_unlock(0, window);
    }
    MPI_Win_lock_all(0, window);
    MPI_Win_flush(previous, window);
    MPI_Accumulate(&rank, 1, MPI_INT, 0, 2, 1, MPI_INT, MPI_SUM, window);
    MPI_Get(&got, 1, MPI_INT, next, 0, 1, MPI_INT, window);
    MPI_Win_flush_all(window);
    CHECK(got == rank);
    MPI_Win_unlock_all(window);
    MPI_Barrier(WORLD);
    CHECK(rank > 0 || cells[2] == size * (size - 1) / 2);
    MPI_Win_free(&window);
}

CASE(shared_window_is_contiguous, 300)
{
    int *own, *first, unit;
    MPI_Aint bytes;
    MPI_Win window;
    MPI_Win_allocate_shared(rank < 2 ? 0 : sizeof *own, sizeof *own, MPI_INFO_NULL, WORLD,
                            (void *)&own, &window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &bytes, &unit, (void *)&first);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
    if (rank >= 2)
        *own = rank;
    MPI_Win_sync(window);
    MPI_Barrier(WORLD);
    MPI_Win_sync(window);
    CHECK(bytes == sizeof *own && first[rank / 2] == rank / 2 + 2);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
}
