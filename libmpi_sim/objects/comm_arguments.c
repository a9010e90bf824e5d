/* Checks of communicators, and of the ranks in them. */
#include "libmpi_sim/objects/comm.h"
#include "libmpi_sim/runtime/notation.h"
#include "model/cause.h"

int check_comm(const char *name, MPI_Comm handle, struct comm **comm)
{
    *comm = object_find(handle, HANDLE_COMM);
    RETURN_IF_ERROR(check_found(name, handle, HANDLE_COMM, *comm));
    if (!current_call->error_target)
        current_call->error_target = &(*comm)->object;
    /* mpi4py sets the handler at once, which Open MPI and MPICH allow. */
    if ((*comm)->is_forming &&
        !(process->other_abi && current_call->caller.function == FUNCTION_COMM_SET_ERRHANDLER))
        return fail(MPI_ERR_COMM, "%s is used before its MPI_Comm_idup has completed", name);
    return MPI_SUCCESS;
}

int check_comm_object(const char *name, MPI_Comm handle, struct object **object)
{
    struct comm *comm;
    RETURN_IF_ERROR(check_comm(name, handle, &comm));
    *object = &comm->object;
    return MPI_SUCCESS;
}

int check_intracomm(const char *name, MPI_Comm handle, struct comm **comm)
{
    RETURN_IF_ERROR(check_comm(name, handle, comm));
    return comm_is_inter(*comm) ? fail(MPI_ERR_COMM, "%s cannot be an intercommunicator", name)
                                : MPI_SUCCESS;
}

int check_intercomm(const char *name, MPI_Comm handle, struct comm **comm)
{
    RETURN_IF_ERROR(check_comm(name, handle, comm));
    return comm_is_inter(*comm) ? MPI_SUCCESS
                                : fail(MPI_ERR_COMM, "%s is not an intercommunicator", name);
}

/* A `kind` of 0 accepts any topology. */
static int check_topology_kind(const char *name, MPI_Comm handle, struct comm **comm, int kind,
                               const char *maker)
{
    RETURN_IF_ERROR(check_comm(name, handle, comm));
    if ((*comm)->topology && (!kind || (*comm)->topology->kind == kind))
        return MPI_SUCCESS;
    if ((*comm)->topology)
        fail_describe("%s has another kind of topology", name);
    else
        fail_describe("%s has no topology", name);
    fail_suggest("pass the new communicator that a call such as %s returns.", maker);
    return MPI_ERR_TOPOLOGY;
}

int check_topology(const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_topology_kind(name, handle, comm, 0, "MPI_Cart_create");
}

int check_cart(const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_topology_kind(name, handle, comm, MPI_CART, "MPI_Cart_create");
}

int check_graph(const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_topology_kind(name, handle, comm, MPI_GRAPH, "MPI_Graph_create");
}

int check_dist_graph(const char *name, MPI_Comm handle, struct comm **comm)
{
    return check_topology_kind(name, handle, comm, MPI_DIST_GRAPH, "MPI_Dist_graph_create");
}

static const struct comm *comm_of_call(void)
{
    return (struct comm *)current_call->error_target;
}

/* A number past the last rank that is some member's rank in the world. */
static RARELY bool explain_world_rank(int rank)
{
    const struct comm *comm = comm_of_call();
    const struct group *world = process->world->group;
    int meant = rank >= 0 && rank < world->size
                    ? group_rank_of(comm->peers, group_process(world, rank))
                    : MPI_UNDEFINED;
    if (meant == MPI_UNDEFINED)
        return false;
    failure()->why = phrase("this communicator has its own numbering: rank %d of MPI_COMM_WORLD is "
                            "rank %d in it.",
                            rank, meant);
    return true;
}

static RARELY void blame_world_rank(void)
{
    failure()->cause = CAUSE_WORLD_RANK_USED;
    fail_suggest("compute the rank from MPI_Comm_rank of this communicator, or convert it with "
                 "MPI_Group_translate_ranks.");
}

int check_destination(const char *name, int rank)
{
    int size = comm_of_call()->peers->size;
    if (rank == process->any_source && rank != MPI_ANY_SOURCE)
        return fail(MPI_ERR_RANK, "%s is MPI_ANY_SOURCE, which only a receive may use", name);
    if (rank == MPI_PROC_NULL || !check_rank_in(name, rank_as_given(rank), size))
        return MPI_SUCCESS;
    bool is_next = rank == size && comm_of_call()->rank == size - 1 && size > 1;
    if (explain_world_rank(rank)) {
        if (!is_next) /* which is as likely to be a step past the edge */
            blame_world_rank();
    } else if (rank_as_given(rank) == -1 || is_next) {
        fail_suggest("if the rank has no neighbour on that side, use MPI_PROC_NULL; in a ring, "
                     "wrap round with %s.",
                     call_is_from_fortran() ? "modulo(..., size)" : "% size");
    } else if (rank >= size && size == process->world->group->size) {
        fail_suggest("compute the rank from MPI_Comm_size, or run with more ranks (-n).");
    }
    return MPI_ERR_RANK;
}

int check_source(const char *name, int *rank)
{
    if (*rank == process->any_source) {
        *rank = MPI_ANY_SOURCE;
        return MPI_SUCCESS;
    }
    int error = check_destination(name, *rank);
    if (*rank == MPI_ANY_SOURCE && !process->other_abi)
        failure()->why = phrase("this value is not the constant MPI_ANY_SOURCE. Where that happens "
                                "to be -1, the call silently takes any rank's message.");
    return error;
}

int check_root(const char *name, int root)
{
    if (comm_is_inter(comm_of_call()) && (root == MPI_ROOT || root == MPI_PROC_NULL))
        return MPI_SUCCESS;
    if (!check_rank_in(name, rank_as_given(root), comm_of_call()->peers->size))
        return MPI_SUCCESS;
    if (explain_world_rank(root))
        blame_world_rank();
    return MPI_ERR_ROOT;
}
