#include "libmpi_sim/core/errhandler.h"

#include "libmpi_sim/api/checks.h"

void errhandler_predefine(void)
{
    const MPI_Errhandler handles[] = {MPI_ERRORS_ARE_FATAL, MPI_ERRORS_ABORT, MPI_ERRORS_RETURN};
    for (size_t i = 0; i < sizeof handles / sizeof(MPI_Errhandler); i++)
        object_predefine(object_create(HANDLE_ERRHANDLER, sizeof(struct errhandler), NULL),
                         handles[i]);
}

void errhandler_invoke(struct object *target, int error)
{
    if (!failure())
        fail_describe("the error %s (%d) is raised", error_code_name(error), error);
    if (!target && process->phase == RANK_INITIALIZED)
        target = &process->world->object;
    const struct errhandler *handler = target ? target->errhandler : NULL;
    if (!handler || (!handler->on_comm && handler->object.handle != MPI_ERRORS_RETURN))
        report_and_stop(failure());

    if (finding_is_new(failure()->kind)) {
        failure()->severity = SEVERITY_NOTE;
        failure()->message = phrase("%s (the program was given %s)", failure()->message.text,
                                    error_code_name(error));
        report(failure());
    }
    MPI_Comm comm = target->handle;
    if (handler->on_comm)
        handler->on_comm(&comm, &error);
}

int errhandler_create_for_comm(MPI_Comm_errhandler_function *function, MPI_Errhandler *created)
{
    struct errhandler *errhandler = object_create(HANDLE_ERRHANDLER, sizeof *errhandler, NULL);
    errhandler->on_comm = function;
    *created = object_export(errhandler);
    return MPI_SUCCESS;
}

int errhandler_set_on_comm(struct comm *comm, struct errhandler *errhandler)
{
    object_hold(errhandler);
    object_release(comm->object.errhandler);
    comm->object.errhandler = errhandler;
    return MPI_SUCCESS;
}

int errhandler_get_from_comm(struct comm *comm, MPI_Errhandler *errhandler)
{
    *errhandler = object_export(object_hold(comm->object.errhandler));
    return MPI_SUCCESS;
}

int errhandler_call(int error)
{
    errhandler_invoke(current_call->error_target, error);
    return MPI_SUCCESS;
}

int errhandler_free(MPI_Errhandler *handle)
{
    struct errhandler *errhandler;
    RETURN_IF_ERROR(check_errhandler("errhandler", *handle, &errhandler));
    object_revoke(errhandler);
    *handle = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
