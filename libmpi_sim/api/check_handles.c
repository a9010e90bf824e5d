#include "libmpi_sim/api/checks.h"
#include "libmpi_sim/comm/topology.h"

static const struct {
    const void *null;
    const char *null_name, *type_name;
    int error_class;
} kinds[] = {
    [HANDLE_COMM] = {MPI_COMM_NULL, "MPI_COMM_NULL", "MPI_Comm", MPI_ERR_COMM},
    [HANDLE_DATATYPE] = {MPI_DATATYPE_NULL, "MPI_DATATYPE_NULL", "MPI_Datatype", MPI_ERR_TYPE},
    [HANDLE_ERRHANDLER] = {MPI_ERRHANDLER_NULL, "MPI_ERRHANDLER_NULL", "MPI_Errhandler",
                           MPI_ERR_ARG},
    [HANDLE_GROUP] = {MPI_GROUP_NULL, "MPI_GROUP_NULL", "MPI_Group", MPI_ERR_GROUP},
    [HANDLE_INFO] = {MPI_INFO_NULL, "MPI_INFO_NULL", "MPI_Info", MPI_ERR_INFO},
    [HANDLE_FILE] = {MPI_FILE_NULL, "MPI_FILE_NULL", "MPI_File", MPI_ERR_FILE},
    [HANDLE_WINDOW] = {MPI_WIN_NULL, "MPI_WIN_NULL", "MPI_Win", MPI_ERR_WIN},
    [HANDLE_OP] = {MPI_OP_NULL, "MPI_OP_NULL", "MPI_Op", MPI_ERR_OP},
    [HANDLE_REQUEST] = {MPI_REQUEST_NULL, "MPI_REQUEST_NULL", "MPI_Request", MPI_ERR_REQUEST},
};

static RARELY void describe_bad_handle(const char *name, const void *handle, enum handle_kind kind)
{
    if (handle != kinds[kind].null) {
        fail_describe("%s is not a valid %s: it was never set, or has been freed", name,
                      kinds[kind].type_name);
        return;
    }
    fail_describe("%s is %s", name, kinds[kind].null_name);
    if (kind == HANDLE_COMM)
        fail_suggest("test for MPI_COMM_NULL first: a rank gets it when it is left out of a new "
                     "communicator, and after MPI_Comm_free.");
}

static inline int verdict_on(const char *name, const void *handle, enum handle_kind kind,
                             const void *found)
{
    if (found)
        return MPI_SUCCESS;
    describe_bad_handle(name, handle, kind);
    return kinds[kind].error_class ? kinds[kind].error_class : MPI_ERR_ARG;
}

#define DEFINE_CHECK(function, handle_type, tag, kind)                     \
    int function(const char *name, handle_type handle, struct tag **found) \
    {                                                                      \
        *found = object_find(handle, kind);                                \
        return verdict_on(name, handle, kind, *found);                     \
    }

DEFINE_CHECK(check_any_datatype, MPI_Datatype, datatype, HANDLE_DATATYPE)
DEFINE_CHECK(check_type_object, MPI_Datatype, object, HANDLE_DATATYPE)
DEFINE_CHECK(check_op, MPI_Op, op, HANDLE_OP)
DEFINE_CHECK(check_group, MPI_Group, group, HANDLE_GROUP)
DEFINE_CHECK(check_errhandler, MPI_Errhandler, errhandler, HANDLE_ERRHANDLER)
DEFINE_CHECK(check_info, MPI_Info, info, HANDLE_INFO)
DEFINE_CHECK(check_request, MPI_Request, request, HANDLE_REQUEST)

int check_comm(const char *name, MPI_Comm handle, struct comm **comm)
{
    *comm = object_find(handle, HANDLE_COMM);
    RETURN_IF_ERROR(verdict_on(name, handle, HANDLE_COMM, *comm));
    if (!current_call->error_target)
        current_call->error_target = &(*comm)->object;
    if ((*comm)->is_forming)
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

int check_window_object(const char *name, MPI_Win handle, struct object **object)
{
    current_call->error_target = *object = object_find(handle, HANDLE_WINDOW);
    return verdict_on(name, handle, HANDLE_WINDOW, *object);
}

int check_file_object(const char *name, MPI_File handle, struct object **object)
{
    *object = object_find(handle, HANDLE_FILE);
    current_call->error_target = *object ? *object : object_find(MPI_FILE_NULL, HANDLE_FILE);
    return verdict_on(name, handle, HANDLE_FILE, *object);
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

int check_datatype(const char *name, MPI_Datatype handle, struct datatype **type)
{
    RETURN_IF_ERROR(check_any_datatype(name, handle, type));
    if ((*type)->committed)
        return MPI_SUCCESS;
    fail_describe("%s has not been committed", name);
    fail_suggest("call MPI_Type_commit after building the datatype and before using it.");
    return MPI_ERR_TYPE;
}

int check_hints(const char *name, MPI_Info handle, struct info **info)
{
    *info = NULL;
    return handle == MPI_INFO_NULL ? MPI_SUCCESS : check_info(name, handle, info);
}

int check_not_predefined(const char *name, const struct object *object, int error_class)
{
    return object_is_predefined(object)
               ? fail(error_class, "%s is predefined, so it cannot be freed", name)
               : MPI_SUCCESS;
}
