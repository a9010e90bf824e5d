/* New communicators from old. */
#include <stdlib.h>

#include "base/hash.h"
#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/comm/constructors.h"
#include "libmpi_sim/objects/attribute.h"
#include "libmpi_sim/p2p/attached_buffer.h"

/* MPI_Comm_idup, MPI_Comm_idup_with_info */
int comm_idup(struct comm *comm, MPI_Comm *created, MPI_Request *request)
{
    struct comm *copy = comm_new(comm, comm->group, comm->peers);
    copy->topology = object_hold(comm->topology);
    /* The attributes are those of this moment, and their callbacks need the copy's handle. */
    object_export(object_hold(copy));
    int error = attribute_copy_all(&comm->object, &copy->object);
    if (error) {
        attribute_delete_all(&copy->object);
        object_revoke(copy);
        object_release(copy);
        team_create_comm(team_of(comm), NULL, created, NULL);
        return error;
    }
    object_revoke(copy);
    return team_create_comm(team_of(comm), copy, created, request);
}

/* MPI_Comm_dup, MPI_Comm_dup_with_info */
int comm_dup(struct comm *comm, MPI_Comm *created)
{
    return comm_idup(comm, created, NULL);
}

int comm_dup_private(struct comm *comm, struct phrase name, struct comm **created)
{
    MPI_Comm handle;
    struct team team = team_of(comm);
    team.comm->is_private = true;
    RETURN_IF_ERROR(team_create_comm(team, comm_new(NULL, comm->group, NULL), &handle, NULL));
    *created = object_hold(object_find(handle, HANDLE_COMM));
    object_revoke(*created);
    (*created)->is_private = true;
    return object_set_name(&(*created)->object, name.text);
}

/* All at once, because two ranks may hold theirs in different orders. */
void comm_meet_at_finalize(void)
{
    MPI_Request *barriers = NULL;
    int64_t count = 0, capacity = 0;
    struct comm *comm;
    LIST_FOREACH (comm, &process->comms, link) {
        if (!comm->meets_at_finalize)
            continue;
        barriers = enlarge_array(barriers, count, &capacity, sizeof *barriers);
        coll_barrier(comm, &barriers[count++]);
    }
    completion_wait_all((int)count, barriers, NULL);
    free(barriers);
}

/* MPI_Comm_split */
int comm_split(struct comm *comm, int color, int key, MPI_Comm *created)
{
    if (color < 0 && color != MPI_UNDEFINED)
        return fail(MPI_ERR_ARG, "color is %d; it must be 0 or more, or MPI_UNDEFINED", color);
    struct team team = team_of(comm);
    struct comm *part = comm_part(&team, comm, color, key);
    return team_create_comm(team, part, created, NULL);
}

int comm_machine_number(void)
{
    return (int)(hash_text(process->device->processor_name()) & INT_MAX);
}

/* The machine is the only level of the hardware that the library knows. */
static int guided_color(int split_type, const struct info *hints)
{
    bool takes_sets = split_type == MPI_COMM_TYPE_RESOURCE_GUIDED;
    if (info_says(hints, "mpi_hw_resource_type", "mpi_shared_memory") ||
        info_says(hints, "mpi_hw_resource_type", MACHINE_RESOURCE))
        return comm_machine_number();
    if (takes_sets && info_says(hints, "mpi_pset_name", "mpi://WORLD"))
        return process->host.slot->world_first;
    return takes_sets && info_says(hints, "mpi_pset_name", "mpi://SELF") ? process->host.rank
                                                                         : MPI_UNDEFINED;
}

/* MPI_Comm_split_type */
int comm_split_type(struct comm *comm, int split_type, int key, const struct info *hints,
                    MPI_Comm *created)
{
    bool is_unguided = split_type == MPI_COMM_TYPE_HW_UNGUIDED;
    int color = MPI_UNDEFINED;
    if (split_type == MPI_COMM_TYPE_SHARED || is_unguided)
        color = comm_machine_number();
    else if (split_type == MPI_COMM_TYPE_HW_GUIDED || split_type == MPI_COMM_TYPE_RESOURCE_GUIDED)
        color = guided_color(split_type, hints);
    else if (split_type != MPI_UNDEFINED)
        return fail(MPI_ERR_ARG, "split_type is %d, not MPI_COMM_TYPE_SHARED or MPI_UNDEFINED",
                    split_type);
    struct team team = team_of(comm);
    struct comm *part = comm_part(&team, comm, color, key);
    /* An unguided split must give something smaller, or nothing. */
    if (is_unguided && part && part->group->size == comm->group->size) {
        object_release(part);
        part = NULL;
    }
    return team_create_comm(team, part, created, NULL);
}

static int check_subgroup(const struct comm *comm, const struct group *group)
{
    return group_shared_members(group, comm->group) == group->size
               ? MPI_SUCCESS
               : fail(MPI_ERR_GROUP, "group has a member that is not in comm");
}

/* Groups may differ, but each member of one must pass that same one. Its two ends stand for all. */
static void agree_on_group(const struct comm *comm, const struct group *group)
{
    uint64_t digest = group_digest(group);
    agreement_check_argument(comm, "group", process->host.rank, digest);
    if (group->size == 0)
        return;
    agreement_check_argument(comm, "group", group_process(group, 0), digest);
    agreement_check_argument(comm, "group", group_process(group, group->size - 1), digest);
}

/* MPI_Comm_create */
int comm_create(struct comm *comm, struct group *group, MPI_Comm *created)
{
    RETURN_IF_ERROR(check_subgroup(comm, group));
    int rank = group_rank_of(group, process->host.rank);
    if (comm_is_inter(comm))
        return comm_split(comm, rank == MPI_UNDEFINED ? MPI_UNDEFINED : 0, rank, created);
    agree_on_group(comm, group);
    return team_create_comm(
        team_of(comm), rank == MPI_UNDEFINED ? NULL : comm_new(comm, group, NULL), created, NULL);
}

/* MPI_Comm_create_group */
int comm_create_group(struct comm *comm, struct group *group, int tag, MPI_Comm *created)
{
    RETURN_IF_ERROR(check_subgroup(comm, group));
    *created = MPI_COMM_NULL;
    if (group_rank_of(group, process->host.rank) == MPI_UNDEFINED) {
        process->left_out_at = current_call->caller;
        return MPI_SUCCESS;
    }
    return team_create_comm(team_of_group(comm, group, tag), comm_new(comm, group, NULL), created,
                            NULL);
}

/* MPI_Comm_create_from_group */
int comm_create_from_group(struct group *group, const char *tag, struct errhandler *errhandler,
                           MPI_Comm *created)
{
    struct team team;
    *created = MPI_COMM_NULL;
    if (group->size == 0)
        return MPI_SUCCESS;
    RETURN_IF_ERROR(team_by_name(group, tag, errhandler, &team));
    return team_create_comm(team, comm_new(team.comm, group, NULL), created, NULL);
}

/* MPI_Comm_free */
int comm_free(MPI_Comm *handle)
{
    struct comm *comm;
    RETURN_IF_ERROR(check_comm("comm", *handle, &comm));
    RETURN_IF_ERROR(check_not_predefined("comm", &comm->object, MPI_ERR_COMM));
    RETURN_IF_ERROR(attribute_delete_all(&comm->object));
    attached_buffer_end(&comm->object);
    current_call->error_target = NULL;
    object_revoke(comm);
    *handle = MPI_COMM_NULL;
    return MPI_SUCCESS;
}
