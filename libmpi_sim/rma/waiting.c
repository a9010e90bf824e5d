/* Waiting for the other members of a window, in a way that a deadlock report can explain. */
#include "libmpi_sim/rma/window.h"

static bool is_awaited(struct window *window, enum window_condition condition, int rank)
{
    const struct member_state *member = window_member(window, rank);
    switch (condition) {
    case AWAIT_GRANTS:
        return member->awaits_grant;
    case AWAIT_POSTS:
        return member->is_started && member->posts_unused == 0;
    case AWAIT_COMPLETES:
        return member->is_exposed_to;
    default:
        return access_is_fetching(window, rank) ||
               (condition == AWAIT_ANSWERS && member->answers_due > 0);
    }
}

static int outstanding(struct request *request)
{
    struct window_wait *self = (struct window_wait *)request;
    FOR_EACH_KNOWN_MEMBER (rank, self->window, self->first, self->end)
        if (is_awaited(self->window, self->condition, self->first = rank))
            return true;
    self->first = self->end;
    return false;
}

static int conclude(struct request *request, MPI_Status *status)
{
    (void)request, (void)status;
    return MPI_SUCCESS;
}

static void describe(struct request *request, struct operation_record record)
{
    static const enum operation_kind kinds[] = {OPERATION_ANSWER, OPERATION_ANSWER, OPERATION_LOCK,
                                                OPERATION_POST, OPERATION_COMPLETE};
    const struct window_wait *self = (struct window_wait *)request;
    record.kind = kinds[self->condition];
    record.envelope.context = request->comm->context;
    FOR_EACH_KNOWN_MEMBER (rank, self->window, self->first, self->end) {
        record.peer = group_process(request->comm->group, rank);
        if (is_awaited(self->window, self->condition, rank))
            process_record(RECORD_OPERATION, &record, sizeof record);
    }
}

static const struct request_class wait_class = {NULL, outstanding, conclude, describe, NULL, NULL};

void window_wait_begin(struct window_wait *wait, struct window *window,
                       enum window_condition condition, int first, int end)
{
    *wait =
        (struct window_wait){.window = window, .condition = condition, .first = first, .end = end};
    request_activate(&wait->request, &wait_class, window->comm);
}

void window_await(struct window *window, enum window_condition condition, int first, int end)
{
    struct window_wait wait;
    window_wait_begin(&wait, window, condition, first, end);
    progress_advance(); /* a message to this rank itself may be here already */
    request_finish(&wait.request, NULL);
}

void window_send_through(struct window *window, int rank, enum control_kind closing)
{
    struct member_state *member = window_member(window, rank);
    access_send_all(window, rank);
    if (closing != CONTROL_FLUSH || member->needs_flush) {
        member->answers_due++;
        control_send(window, rank, closing);
    }
    member->needs_flush = false;
    member->since_flush = 0;
}

int window_await_answers(struct window *window, int first, int end)
{
    window_await(window, AWAIT_ANSWERS, first, end);
    struct call_site stray = window->stray_transfer;
    if (!stray.function)
        return MPI_SUCCESS;
    window->stray_transfer = (struct call_site){0};
    fail_describe("an earlier %s turns out to reach memory that its target has not attached",
                  function_name(stray.function));
    fail_suggest(
        "in a dynamic window, target_disp is the address that MPI_Get_address gave on the target.");
    failure()->kind = FINDING_BUFFER_OVERRUN;
    finding_add_place(failure(), process->host.rank, stray, phrase("this is the transfer"));
    return MPI_ERR_RMA_RANGE;
}
