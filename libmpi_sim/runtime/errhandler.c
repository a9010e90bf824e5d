#include "libmpi_sim/runtime/errhandler.h"

#include "libmpi_sim/runtime/arguments.h"

void errhandler_predefine(void)
{
    const MPI_Errhandler handles[] = {MPI_ERRORS_ARE_FATAL, MPI_ERRORS_ABORT, MPI_ERRORS_RETURN};
    for (size_t i = 0; i < sizeof handles / sizeof(MPI_Errhandler); i++)
        object_predefine(object_create(HANDLE_ERRHANDLER, sizeof(struct errhandler), NULL),
                         handles[i]);
}

/* An error without an object goes to MPI_COMM_SELF since MPI 4, and went to MPI_COMM_WORLD before.
 * A program has set the handler of the one that it expects. */
static struct object *default_target(void)
{
    struct object *self = object_find(MPI_COMM_SELF, HANDLE_COMM);
    return self && self->errhandler->object.handle != MPI_ERRORS_ARE_FATAL
               ? self
               : object_find(MPI_COMM_WORLD, HANDLE_COMM);
}

static void note_returned_error(int error)
{
    if (process->host.interpreter)
        process->host.interpreter->keep_error(failure());
    if (!finding_is_new(failure()->kind))
        return;
    failure()->severity = SEVERITY_NOTE;
    failure()->message =
        phrase("%s (the program was given %s)", failure()->message.text, error_code_name(error));
    report(failure());
}

void errhandler_invoke(struct object *target, int error)
{
    if (!failure())
        fail_describe("the error %s (%d) is raised", error_code_name(error), error);
    if (!*failure()->why.text)
        failure()->why = reason_for_error(error);
    target = target ? target : default_target();
    bool has_owner = target && target->kind != HANDLE_ERRHANDLER;
    const struct errhandler *handler = has_owner ? target->errhandler : (struct errhandler *)target;
    if (!handler || (!handler->owner_kind && handler->object.handle != MPI_ERRORS_RETURN))
        report_and_stop(failure());

    note_returned_error(error);
    if (handler->owner_kind == HANDLE_COMM)
        handler->on_comm(&(MPI_Comm){has_owner ? target->handle : MPI_COMM_NULL}, &error);
    else if (handler->owner_kind == HANDLE_SESSION)
        handler->on_session(&(MPI_Session){has_owner ? target->handle : MPI_SESSION_NULL}, &error);
    else if (handler->owner_kind == HANDLE_WINDOW)
        handler->on_window(&(MPI_Win){target->handle}, &error);
    else if (handler->owner_kind == HANDLE_FILE)
        handler->on_file(&(MPI_File){target->handle}, &error);
}

static int check_owner(const struct errhandler *errhandler, enum handle_kind kind)
{
    return errhandler->owner_kind && errhandler->owner_kind != kind
               ? fail(MPI_ERR_ARG, "errhandler was created for another kind of object")
               : MPI_SUCCESS;
}

int check_new_errhandler(const char *name, MPI_Errhandler handle, struct errhandler **errhandler)
{
    RETURN_IF_ERROR(check_errhandler(name, handle, errhandler));
    bool is_for_session = current_call->caller.function == FUNCTION_SESSION_INIT;
    RETURN_IF_ERROR(check_owner(*errhandler, is_for_session ? HANDLE_SESSION : HANDLE_COMM));
    current_call->error_target = &(*errhandler)->object;
    return MPI_SUCCESS;
}

static struct errhandler *new_errhandler(enum handle_kind owner_kind, MPI_Errhandler *created)
{
    struct errhandler *errhandler = object_create(HANDLE_ERRHANDLER, sizeof *errhandler, NULL);
    errhandler->owner_kind = owner_kind;
    *created = object_export(errhandler);
    return errhandler;
}

/* MPI_Comm_create_errhandler, MPI_Errhandler_create */
int errhandler_create_for_comm(MPI_Comm_errhandler_function *function, MPI_Errhandler *created)
{
    new_errhandler(HANDLE_COMM, created)->on_comm = function;
    return MPI_SUCCESS;
}

/* MPI_Win_create_errhandler */
int errhandler_create_for_window(MPI_Win_errhandler_function *function, MPI_Errhandler *created)
{
    new_errhandler(HANDLE_WINDOW, created)->on_window = function;
    return MPI_SUCCESS;
}

/* MPI_File_create_errhandler */
int errhandler_create_for_file(MPI_File_errhandler_function *function, MPI_Errhandler *created)
{
    new_errhandler(HANDLE_FILE, created)->on_file = function;
    return MPI_SUCCESS;
}

/* MPI_Session_create_errhandler */
int errhandler_create_for_session(MPI_Session_errhandler_function *function,
                                  MPI_Errhandler *created)
{
    new_errhandler(HANDLE_SESSION, created)->on_session = function;
    return MPI_SUCCESS;
}

/* MPI_Session_set_errhandler, MPI_Comm_set_errhandler, MPI_Errhandler_set, MPI_Win_set_errhandler,
 * MPI_File_set_errhandler */
int errhandler_set(struct object *object, struct errhandler *errhandler)
{
    RETURN_IF_ERROR(check_owner(errhandler, object->kind));
    object_hold(errhandler);
    object_release(object->errhandler);
    object->errhandler = errhandler;
    return MPI_SUCCESS;
}

/* MPI_Session_get_errhandler, MPI_Comm_get_errhandler, MPI_Errhandler_get, MPI_Win_get_errhandler,
 * MPI_File_get_errhandler */
int errhandler_get(struct object *object, MPI_Errhandler *errhandler)
{
    *errhandler = object_export(object_hold(object->errhandler));
    return MPI_SUCCESS;
}

/* MPI_Session_call_errhandler, MPI_Comm_call_errhandler, MPI_Win_call_errhandler,
 * MPI_File_call_errhandler */
int errhandler_call(int error)
{
    errhandler_invoke(current_call->error_target, error);
    return MPI_SUCCESS;
}

/* MPI_Errhandler_free */
int errhandler_free(MPI_Errhandler *handle)
{
    struct errhandler *errhandler;
    RETURN_IF_ERROR(check_errhandler("errhandler", *handle, &errhandler));
    object_revoke(errhandler);
    *handle = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
