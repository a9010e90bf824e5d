#include "libmpi_sim/init/session.h"

#include <string.h>

#include "libmpi_sim/init/environment.h"
#include "libmpi_sim/objects/info.h"
#include "libmpi_sim/p2p/attached_buffer.h"
#include "libmpi_sim/runtime/errhandler.h"

static const struct level {
    int value;
    const char *name;
} levels[] = {{MPI_THREAD_SINGLE, "MPI_THREAD_SINGLE"},
              {MPI_THREAD_FUNNELED, "MPI_THREAD_FUNNELED"},
              {MPI_THREAD_SERIALIZED, "MPI_THREAD_SERIALIZED"},
              {MPI_THREAD_MULTIPLE, "MPI_THREAD_MULTIPLE"}};

enum { LEVEL_COUNT = sizeof levels / sizeof *levels };

static const char *const set_names[PROCESS_SET_COUNT] = {"mpi://WORLD", "mpi://SELF"};

int check_session(const char *name, MPI_Session handle, struct session **session)
{
    struct object *object;
    RETURN_IF_ERROR(check_session_object(name, handle, &object));
    *session = (struct session *)object;
    return MPI_SUCCESS;
}

static int read_level(const struct info *hints, int *level)
{
    const char *given = info_value(hints, "thread_level");
    for (int i = 0; i < LEVEL_COUNT; i++)
        if (strcmp(given ? given : "MPI_THREAD_MULTIPLE", levels[i].name) == 0)
            return answer_int(levels[i].value, level);
    return fail(MPI_ERR_INFO_VALUE, "thread_level is '%s', which is none of the MPI_THREAD_ levels",
                given);
}

/* MPI_Session_init. It checks its own handles, since the predefined ones may not exist yet. */
int session_open(MPI_Info hints_handle, MPI_Errhandler errhandler_handle, MPI_Session *created)
{
    struct errhandler *errhandler;
    struct info *hints = NULL;
    int level = MPI_THREAD_SINGLE;
    lifecycle_predefine();
    RETURN_IF_ERROR(check_new_errhandler("errhandler", errhandler_handle, &errhandler));
    if (hints_handle != MPI_INFO_ENV)
        RETURN_IF_ERROR(check_hints("info", hints_handle, &hints));
    RETURN_IF_ERROR(read_level(hints, &level));
    RETURN_IF_ERROR(lifecycle_join(level, &level));
    struct session *session = object_create(HANDLE_SESSION, sizeof *session, NULL);
    session->thread_level = level;
    *created = object_export(session);
    return errhandler_set(&session->object, errhandler);
}

/* MPI_Session_finalize */
int session_close(MPI_Session *handle)
{
    struct object *session;
    RETURN_IF_ERROR(check_session_object("session", *handle, &session));
    attached_buffer_end(session);
    current_call->error_target = NULL;
    object_revoke(session);
    *handle = MPI_SESSION_NULL;
    lifecycle_leave();
    return MPI_SUCCESS;
}

/* MPI_Session_get_info */
int session_get_info(const struct session *session, MPI_Info *created)
{
    struct info *info = info_new();
    for (int i = 0; i < LEVEL_COUNT; i++)
        if (levels[i].value == session->thread_level)
            info_set(info, "thread_level", levels[i].name);
    *created = object_export(info);
    return info_set(info, "mpi_memory_alloc_kinds", "mpi,system");
}

/* MPI_Session_get_nth_pset */
int process_set_get_name(int n, int *room, char *name)
{
    if (n < 0 || n >= PROCESS_SET_COUNT)
        return fail(MPI_ERR_ARG, "n is %d, but the number of process sets is %d", n,
                    PROCESS_SET_COUNT);
    return give_string("pset_len", set_names[n], room, name);
}

/* NULL if there is no such set. */
static const struct group *members_of(const char *name)
{
    return strcasecmp(name, set_names[PROCESS_SET_WORLD]) == 0  ? process->world->group
           : strcasecmp(name, set_names[PROCESS_SET_SELF]) == 0 ? process->self->group
                                                                : NULL;
}

/* MPI_Session_get_pset_info */
int process_set_get_info(const char *name, MPI_Info *created)
{
    const struct group *members = members_of(name);
    if (!members)
        return fail(MPI_ERR_ARG,
                    "there is no process set '%s'; there are mpi://WORLD and mpi://SELF", name);
    struct info *info = info_new();
    info_set_number(info, "mpi_size", members->size);
    *created = object_export(info);
    return MPI_SUCCESS;
}

/* MPI_Group_from_session_pset */
int process_set_get_group(struct session *session, const char *name, MPI_Group *created)
{
    const struct group *members = members_of(name);
    *created = MPI_GROUP_NULL;
    if (!members) {
        process->freed_at[HANDLE_GROUP].word = 0; /* a null handle may now come from this call */
        return MPI_SUCCESS;
    }
    struct group *group = group_of_range(members->size, members->head.first, members->head.stride);
    group->session = object_hold(session);
    *created = object_export(group);
    return MPI_SUCCESS;
}
