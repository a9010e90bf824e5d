/* Joining two groups by an intercommunicator, and merging them. */
#include <stdlib.h>

#include "base/hash.h"
#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/comm/constructors.h"
#include "libmpi_sim/p2p/p2p.h"

/* What a leader learns of the other group, and tells its own. */
struct introduction {
    int range_count;
    int mark; /* tells this call from one that other threads make with the same tag */

    struct range *ranges;
};

enum { RANGE_INTS = sizeof(struct range) / sizeof(int) };

struct comm *bridge_to(int other_process, int *other_rank)
{
    int own = process->host.rank;
    *other_rank = own < other_process;
    struct group *pair = own == other_process ? group_of_range(1, own, 1)
                                              : group_of_range(2, *other_rank ? own : other_process,
                                                               *other_rank ? other_process - own
                                                                           : own - other_process);
    struct comm *bridge = comm_new(NULL, pair, NULL);
    bridge->context = CONTEXT_BOOTSTRAP;
    bridge->is_private = true;
    object_release(pair);
    return bridge;
}

static int check_bridge(MPI_Comm handle, int remote_leader, int tag, struct comm **bridge)
{
    RETURN_IF_ERROR(check_comm("peer_comm", handle, bridge));
    RETURN_IF_ERROR(check_rank_in("remote_leader", remote_leader, (*bridge)->peers->size));
    return check_tag("tag", tag);
}

static int meet_other_leader(const struct group *own, struct comm *bridge, int leader, int tag,
                             struct introduction *other)
{
    struct datatype *integer = object_find(MPI_INT, HANDLE_DATATYPE);
    int heading[] = {own->range_count,
                     (int)(hash_pair((uint64_t)process->host.rank, process->comm_serial++) &
                           INT_MAX)},
        answer[2];
    RETURN_IF_ERROR(p2p_exchange(heading, 2, integer, leader, tag, answer, 2, integer, leader, tag,
                                 bridge, NULL));
    other->range_count = answer[0];
    other->mark = heading[1] ^ answer[1];
    RETURN_IF_ERROR(check_rank_in(phrase("the size of the other group").text, other->range_count,
                                  1 << SOURCE_BITS));
    other->ranges = allocate((size_t)other->range_count, sizeof *other->ranges);
    return p2p_exchange(own->ranges, (MPI_Count)own->range_count * RANGE_INTS, integer, leader, tag,
                        other->ranges, (MPI_Count)other->range_count * RANGE_INTS, integer, leader,
                        tag, bridge, NULL);
}

static struct group *learn_other_group(struct comm *local, int leader, struct introduction *other)
{
    struct team team = team_of(local);
    int heading[] = {other->range_count, other->mark};
    coll_bcast(heading, 2, MPI_INT, leader, team_next(&team), NULL);
    if (!other->ranges)
        *other = (struct introduction){heading[0], heading[1],
                                       allocate((size_t)heading[0], sizeof *other->ranges)};
    coll_bcast(other->ranges, (MPI_Count)other->range_count * RANGE_INTS, MPI_INT, leader,
               team_next(&team), NULL);
    object_release(team.comm);
    return group_of_ranges(
        (struct range_list){other->ranges, other->range_count, other->range_count});
}

int intercomm_build(struct comm *local, int leader, struct comm *bridge, int remote_leader, int tag,
                    MPI_Comm *created)
{
    struct introduction other = {0};
    if (bridge)
        RETURN_IF_ERROR(meet_other_leader(local->group, bridge, remote_leader, tag, &other));
    struct group *remote = learn_other_group(local, leader, &other);
    if (group_shared_members(remote, local->group) > 0) {
        object_release(remote);
        return fail(MPI_ERR_COMM,
                    "the two groups share a process, so no intercommunicator can join them");
    }
    bool is_first = group_process(local->group, 0) < group_process(remote, 0);
    struct group *everyone =
        is_first ? group_joined(local->group, remote) : group_joined(remote, local->group);
    int error = team_create_comm(team_of_group(NULL, everyone, other.mark),
                                 comm_new(local, local->group, remote), created, NULL);
    object_release(everyone);
    object_release(remote);
    return error;
}

/* MPI_Intercomm_create */
int intercomm_create(struct comm *local, int leader, MPI_Comm bridge_handle, int remote_leader,
                     int tag, MPI_Comm *created)
{
    struct comm *bridge = NULL;
    if (local->rank == leader)
        RETURN_IF_ERROR(check_bridge(bridge_handle, remote_leader, tag, &bridge));
    return intercomm_build(local, leader, bridge, remote_leader, tag, created);
}

static int find_other_leader(MPI_Group handle, int remote_leader, int *other_process)
{
    struct group *remote;
    RETURN_IF_ERROR(check_group("remote_group", handle, &remote));
    RETURN_IF_ERROR(check_rank_in("remote_leader", remote_leader, remote->size));
    *other_process = group_process(remote, remote_leader);
    return MPI_SUCCESS;
}

/* MPI_Intercomm_create_from_groups. The remote group matters only at the leader. */
int intercomm_create_from_groups(struct group *local, int leader, MPI_Group remote,
                                 int remote_leader, const char *tag, struct errhandler *errhandler,
                                 MPI_Comm *created)
{
    struct team team;
    int other_process = 0, other_leader = 0;
    *created = MPI_COMM_NULL;
    if (local->size == 0 || remote == MPI_GROUP_EMPTY)
        return MPI_SUCCESS;
    RETURN_IF_ERROR(check_rank_in("local_leader", leader, local->size));
    bool is_leader = group_process(local, leader) == process->host.rank;
    if (is_leader)
        RETURN_IF_ERROR(find_other_leader(remote, remote_leader, &other_process));
    RETURN_IF_ERROR(team_by_name(local, tag, errhandler, &team));
    struct comm *bridge = is_leader ? bridge_to(other_process, &other_leader) : NULL;
    int error = intercomm_build(team_next(&team), leader, bridge, other_leader,
                                (int)(hash_text(tag) & LARGEST_TAG), created);
    object_release(bridge);
    object_release(team.comm);
    return error;
}

/* MPI_Intercomm_merge */
int intercomm_merge(struct comm *comm, int high, MPI_Comm *created)
{
    struct team team = team_of(comm);
    struct comm *merged = comm_part(&team, team.comm, 0, high != 0);
    return team_create_comm(team, merged, created, NULL);
}
