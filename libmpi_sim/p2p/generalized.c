/* Requests whose work the program does itself. */
#include "libmpi_sim/p2p/request.h"
#include "libmpi_sim/p2p/status.h"

struct generalized_request {
    struct request request;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *on_cancel;
    void *state;
    bool complete, retired;
};

static struct generalized_request *generalized(struct request *request)
{
    return (struct generalized_request *)request;
}

static int outstanding(struct request *request)
{
    return !generalized(request)->complete;
}

static int conclude(struct request *request, MPI_Status *status)
{
    MPI_Status ignored;
    status_set(status ? status : &ignored, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
    return generalized(request)->query(generalized(request)->state, status ? status : &ignored);
}

static int cancel(struct request *request)
{
    const struct generalized_request *self = generalized(request);
    return self->on_cancel(self->state, self->complete);
}

/* The program may free the request first and complete it later, through a copy of the handle. */
static int retire(struct request *request)
{
    struct generalized_request *self = generalized(request);
    self->retired = true;
    if (self->complete)
        return self->release(self->state);
    object_export(object_hold(request));
    return MPI_SUCCESS;
}

static const struct request_class generalized_class = {NULL, outstanding, conclude,
                                                       NULL, cancel,      retire};

/* MPI_Grequest_start */
int generalized_start(MPI_Grequest_query_function *query, MPI_Grequest_free_function *release,
                      MPI_Grequest_cancel_function *on_cancel, void *state, MPI_Request *handle)
{
    struct generalized_request *self = object_create(HANDLE_REQUEST, sizeof *self, NULL);
    self->query = query;
    self->release = release;
    self->on_cancel = on_cancel;
    self->state = state;
    request_activate(&self->request, &generalized_class, NULL);
    *handle = request_export(&self->request);
    return MPI_SUCCESS;
}

/* MPI_Grequest_complete */
int generalized_complete(MPI_Request handle)
{
    struct request *request;
    RETURN_IF_ERROR(check_request("request", handle, &request));
    if (request->class != &generalized_class || generalized(request)->complete)
        return fail(MPI_ERR_REQUEST,
                    "the request is not an unfinished one from MPI_Grequest_start");
    generalized(request)->complete = true;
    verify_request_advances(request);
    process->device->wake();
    if (!generalized(request)->retired)
        return MPI_SUCCESS;
    int error = retire(request);
    object_revoke(request);
    return error;
}
