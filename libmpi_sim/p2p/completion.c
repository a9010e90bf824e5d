/* The wait and test families. */
#include "libmpi_sim/p2p/request.h"
#include "libmpi_sim/p2p/status.h"

static int check_handles(int count, const MPI_Request handles[])
{
    struct request *request;
    for (int i = 0; i < count; i++)
        if (handles[i] != MPI_REQUEST_NULL && !object_find(handles[i], HANDLE_REQUEST))
            return check_request(count == 1 ? "request" : phrase("entry %d of the array", i).text,
                                 handles[i], &request);
    return MPI_SUCCESS;
}

/* A request that is listed twice would be waited for twice. */
static int check_several(int count, const MPI_Request handles[], const MPI_Status *statuses)
{
    RETURN_IF_ERROR(check_array("statuses", statuses, statuses ? count : 0));
    RETURN_IF_ERROR(check_handles(count, handles));
    for (int i = 0; i < count; i++) {
        struct request *request = request_if_active(handles[i]);
        if (!request)
            continue;
        if (request->listed_at < i && handles[request->listed_at] == handles[i]) {
            fail_describe("entries %d and %d of the array are the same request", request->listed_at,
                          i);
            fail_suggest("give each call that starts an operation an entry of its own.");
            return MPI_ERR_REQUEST;
        }
        request->listed_at = i;
    }
    return MPI_SUCCESS;
}

/* What a call does with a request that is complete: finish_handle or peek_handle. */
typedef int completer(MPI_Request *handle, MPI_Status *status);

/* Leaves the request active, and its handle as it is. */
static int peek_handle(MPI_Request *handle, MPI_Status *status)
{
    struct request *request = request_if_active(*handle);
    if (!request) {
        status_set_empty(status);
        return MPI_SUCCESS;
    }
    /* A check may have picked one whose end has yet to be collected. */
    for (int transfers; (transfers = request_outstanding(request)) > 0;)
        progress_wait(transfers);
    verify_request_complete(request);
    request->is_seen_complete = true;
    int error = request->class->conclude(request, status);
    if (error && request->comm)
        current_call->error_target = &request->comm->object;
    return error;
}

static int finish_handle(MPI_Request *handle, MPI_Status *status)
{
    struct request *request = request_if_active(*handle);
    if (!request) {
        status_set_empty(status);
        return MPI_SUCCESS;
    }
    int error = request_finish(request, status);
    int retire_error = request->class->retire ? request->class->retire(request) : MPI_SUCCESS;
    if (!request->persistent) {
        /* The communicator's handler is still to run, even if this was its last user. */
        if (error)
            object_hold(request->comm);
        object_revoke(request);
        *handle = MPI_REQUEST_NULL;
    }
    return error ? error : retire_error;
}

struct survey {
    int active, complete;
    int transfers_outstanding;
};

static ALWAYS_INLINE struct survey survey_of(int count, const MPI_Request handles[])
{
    struct survey survey = {0};
    for (int i = 0; i < count; i++) {
        struct request *request = request_if_active(handles[i]);
        if (!request)
            continue;
        int outstanding = request_outstanding(request);
        request_mark_awaited(request);
        survey.active++;
        survey.complete += outstanding == 0;
        survey.transfers_outstanding += outstanding;
    }
    return survey;
}

static bool is_settled(struct survey survey, bool needs_all)
{
    return survey.complete == survey.active || (!needs_all && survey.complete > 0);
}

/* Waits, or polls once, for all the requests or for any. Returns whether that has come about. */
static bool settle(enum patience patience, bool needs_all, int count, const MPI_Request handles[],
                   struct survey *survey)
{
    int picked = needs_all && patience == POLLING
                     ? verify_pick_request(patience, true, count, handles)
                     : PICKED_AS_USUAL;
    current_call->found_nothing = picked == PICKED_NOTHING;
    if (picked == PICKED_NOTHING)
        return false;
    patience = picked >= 0 ? BLOCKING : patience;
    *survey = survey_of(count, handles);
    for (bool polled = false; !is_settled(*survey, needs_all) && !polled;) {
        polled = patience == POLLING;
        if (polled)
            progress_poll();
        else
            progress_wait(needs_all ? survey->transfers_outstanding : 1);
        *survey = survey_of(count, handles);
    }
    bool settled = is_settled(*survey, needs_all);
    current_call->found_nothing = patience == POLLING && (!settled || survey->active == 0);
    for (int i = 0; settled && survey->complete < survey->active && i < count; i++) {
        struct request *request = request_if_active(handles[i]);
        if (request)
            request->awaited = false;
    }
    return settled;
}

static bool is_complete(MPI_Request handle)
{
    struct request *request = request_if_active(handle);
    return request && request_outstanding(request) == 0;
}

/* MPI_Wait */
int completion_wait(MPI_Request *handle, MPI_Status *status)
{
    RETURN_IF_ERROR(check_handles(1, handle));
    return finish_handle(handle, status);
}

/* MPI_Test */
int completion_test(MPI_Request *handle, int *flag, MPI_Status *status)
{
    struct survey survey;
    RETURN_IF_ERROR(check_handles(1, handle));
    *flag = settle(POLLING, true, 1, handle, &survey);
    return *flag ? finish_handle(handle, status) : MPI_SUCCESS;
}

bool completion_poll(MPI_Request handle)
{
    struct survey survey;
    return settle(POLLING, true, 1, &handle, &survey);
}

/* MPI_Request_get_status */
int completion_peek(MPI_Request handle, int *flag, MPI_Status *status)
{
    RETURN_IF_ERROR(check_handles(1, &handle));
    *flag = completion_poll(handle);
    return *flag ? peek_handle(&handle, status) : MPI_SUCCESS;
}

/* A status's error field is set only when the call as a whole returns MPI_ERR_IN_STATUS. */
static void finish_into(completer *finish, MPI_Request *handle, MPI_Status *statuses, int position,
                        int *overall)
{
    int error = finish(handle, statuses ? &statuses[position] : NULL);
    for (int earlier = 0; statuses && error && !*overall && earlier < position; earlier++)
        statuses[earlier].MPI_ERROR = MPI_SUCCESS;
    if (error)
        *overall = MPI_ERR_IN_STATUS;
    if (statuses && *overall)
        statuses[position].MPI_ERROR = error;
}

static int complete_all(completer *finish, enum patience patience, int count, MPI_Request handles[],
                        int *flag, MPI_Status *statuses)
{
    struct survey survey;
    int overall = MPI_SUCCESS;
    RETURN_IF_ERROR(check_several(count, handles, statuses));
    *flag = settle(patience, true, count, handles, &survey);
    for (int i = 0; *flag && i < count; i++)
        finish_into(finish, &handles[i], statuses, i, &overall);
    return overall;
}

/* MPI_Testall */
int completion_all(enum patience patience, int count, MPI_Request handles[], int *flag,
                   MPI_Status *statuses)
{
    return complete_all(finish_handle, patience, count, handles, flag, statuses);
}

/* MPI_Request_get_status_all */
int completion_peek_all(int count, const MPI_Request handles[], int *flag, MPI_Status *statuses)
{
    return complete_all(peek_handle, POLLING, count, (MPI_Request *)handles, flag, statuses);
}

/* MPI_Waitall */
int completion_wait_all(int count, MPI_Request handles[], MPI_Status *statuses)
{
    int flag;
    return completion_all(BLOCKING, count, handles, &flag, statuses);
}

static int complete_any(completer *finish, enum patience patience, int count, MPI_Request handles[],
                        int *index, int *flag, MPI_Status *status)
{
    struct survey survey;
    RETURN_IF_ERROR(check_handles(count, handles));
    int picked = verify_pick_request(patience, false, count, handles);
    if (picked != PICKED_AS_USUAL) {
        *flag = picked >= 0;
        *index = *flag ? picked : MPI_UNDEFINED;
        current_call->found_nothing = !*flag;
        return *flag ? finish(&handles[picked], status) : MPI_SUCCESS;
    }
    *flag = settle(patience, false, count, handles, &survey);
    *index = MPI_UNDEFINED;
    if (survey.active == 0)
        status_set_empty(status);
    if (survey.complete == 0)
        return MPI_SUCCESS;
    uint32_t to_skip = process->device->choose(CHOICE_COMPLETION, (uint32_t)survey.complete);
    for (*index = 0; !is_complete(handles[*index]) || to_skip-- > 0;)
        ++*index;
    return finish(&handles[*index], status);
}

/* MPI_Testany */
int completion_any(enum patience patience, int count, MPI_Request handles[], int *index, int *flag,
                   MPI_Status *status)
{
    return complete_any(finish_handle, patience, count, handles, index, flag, status);
}

/* MPI_Request_get_status_any */
int completion_peek_any(int count, const MPI_Request handles[], int *index, int *flag,
                        MPI_Status *status)
{
    return complete_any(peek_handle, POLLING, count, (MPI_Request *)handles, index, flag, status);
}

/* MPI_Waitany */
int completion_wait_any(int count, MPI_Request handles[], int *index, MPI_Status *status)
{
    int flag;
    return completion_any(BLOCKING, count, handles, index, &flag, status);
}

static int complete_some(completer *finish, enum patience patience, int count,
                         MPI_Request handles[], int *finished, int indices[], MPI_Status *statuses)
{
    struct survey survey;
    int overall = MPI_SUCCESS;
    RETURN_IF_ERROR(check_several(count, handles, statuses));
    int picked = verify_pick_request(patience, false, count, handles);
    if (picked == PICKED_AS_USUAL)
        settle(patience, false, count, handles, &survey);
    else
        survey = (struct survey){.active = 1, .complete = picked >= 0};
    current_call->found_nothing = patience == POLLING && survey.complete == 0;
    *finished = survey.active == 0 ? MPI_UNDEFINED : 0;
    for (int i = 0; survey.complete > 0 && i < count; i++) {
        if (i != picked && (!is_complete(handles[i]) || (picked >= 0 && !verify_pick_another())))
            continue;
        finish_into(finish, &handles[i], statuses, *finished, &overall);
        indices[(*finished)++] = i;
    }
    return overall;
}

/* MPI_Waitsome, MPI_Testsome */
int completion_some(enum patience patience, int count, MPI_Request handles[], int *finished,
                    int indices[], MPI_Status *statuses)
{
    return complete_some(finish_handle, patience, count, handles, finished, indices, statuses);
}

/* MPI_Request_get_status_some */
int completion_peek_some(int count, const MPI_Request handles[], int *finished, int indices[],
                         MPI_Status *statuses)
{
    return complete_some(peek_handle, POLLING, count, (MPI_Request *)handles, finished, indices,
                         statuses);
}
