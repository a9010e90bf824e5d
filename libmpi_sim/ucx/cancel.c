/* Cancelling. UCP can withdraw a receive but not a send, so a sender asks the receiver to take the
 * message out of its unexpected queue. The request follows the message on the same endpoint, and
 * therefore finds it either matched or queued. */
#include <stdlib.h>
#include <sys/param.h>

#include "libmpi_sim/ucx/ucx.h"

enum control_kind { CANCEL_REQUESTED, CANCEL_GRANTED, CANCEL_TOO_LATE };

struct control_message {
    enum control_kind kind;
    int sender;
    ucp_tag_t tag;
    uint64_t later_twins; /* messages with the same envelope that were sent after it */
    struct transfer *send;
};

static const struct envelope control_envelope = {.context = CONTEXT_DEVICE};
static struct control_message incoming;
static void *listening;

static void on_control_sent(void *request, ucs_status_t status, void *control)
{
    (void)status;
    free(control);
    ucp_request_free(request);
}

static void send_control(int process, struct control_message control)
{
    struct control_message *copy = ucx_allocate(sizeof *copy);
    *copy = control;
    const ucp_request_param_t details = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                         UCP_OP_ATTR_FIELD_USER_DATA,
                                         .cb.send = on_control_sent,
                                         .user_data = copy};
    ucs_status_ptr_t request = ucp_tag_send_nbx(endpoint_to(process), copy, sizeof *copy,
                                                tag_of(control_envelope), &details);
    if (!UCS_PTR_IS_PTR(request)) {
        free(copy);
        ucx_require(UCS_PTR_STATUS(request), "ucp_tag_send_nbx");
    }
}

static bool withdraw(const struct control_message *asked)
{
    uint64_t twins = unexpected_hold(asked->tag, mask_of((struct envelope){.tag = ANY_TAG}));
    for (struct held_message **link = &ucx.held; *link && twins > asked->later_twins;
         link = &(*link)->next) {
        struct held_message *message = *link;
        if (message->info.sender_tag != asked->tag || --twins > asked->later_twins)
            continue;
        /* Receiving it into no room at all completes the sender's side. */
        const ucp_request_param_t details = {.op_attr_mask = UCP_OP_ATTR_FLAG_NO_IMM_CMPL};
        ucs_status_ptr_t request =
            ucp_tag_msg_recv_nbx(ucx.worker, NULL, 0, message->handle, &details);
        if (UCS_PTR_IS_PTR(request))
            ucp_request_free(request);
        *link = message->next;
        free(message);
        return true;
    }
    return false;
}

static void on_control(void *request, ucs_status_t status, const ucp_tag_recv_info_t *info,
                       void *unused)
{
    (void)request, (void)info, (void)unused;
    if (status != UCS_OK)
        return;
    struct control_message control = incoming;
    ucp_request_free(listening);
    cancel_open();
    if (control.kind == CANCEL_REQUESTED) {
        control.kind = withdraw(&control) ? CANCEL_GRANTED : CANCEL_TOO_LATE;
        send_control(control.sender, control);
        return;
    }
    control.send->cancelled = control.kind == CANCEL_GRANTED;
    if (control.send->cancelled)
        transfer_trace(EVENT_CANCEL, control.send);
    transfer_count_completion(control.send);
}

/* A receive for control messages is always posted, so each is handled in its place among the
 * messages. */
void cancel_open(void)
{
    const ucp_request_param_t details = {.op_attr_mask = UCP_OP_ATTR_FIELD_CALLBACK |
                                                         UCP_OP_ATTR_FLAG_NO_IMM_CMPL,
                                         .cb.recv = on_control};
    listening = ucp_tag_recv_nbx(ucx.worker, &incoming, sizeof incoming, tag_of(control_envelope),
                                 mask_of(control_envelope), &details);
    if (UCS_PTR_IS_ERR(listening))
        ucx_require(UCS_PTR_STATUS(listening), "ucp_tag_recv_nbx");
}

void cancel_close(void)
{
    ucp_request_cancel(ucx.worker, listening);
    ucp_request_free(listening);
    for (struct held_message *message; (message = ucx.held); free(message))
        ucx.held = message->next;
}

static void cancel_send(struct transfer *send)
{
    struct control_message asked = {CANCEL_REQUESTED, ucx.host->rank, tag_of(send->envelope), 0,
                                    send};
    for (uint64_t age = 1; age <= MIN(ucx.sends_made, REMEMBERED_SENDS); age++) {
        struct past_send *past = &ucx.past_sends[(ucx.sends_made - age) % REMEMBERED_SENDS];
        if (past->id == send->id) {
            /* If the cancel fails then so does any for an earlier twin, so it need not be counted.
             */
            past->id = 0;
            send->done = false;
            send->completions_left++;
            send_control(send->process, asked);
            /* Other libraries settle this one at once, and programs have come to rely on it. */
            if (send->process == ucx.host->rank)
                worker_drain();
            return;
        }
        asked.later_twins += past->id && past->tag == asked.tag && past->process == send->process;
    }
}

void ucx_cancel(struct transfer *transfer)
{
    if (transfer->is_send)
        cancel_send(transfer);
    else if (transfer->device_data)
        ucp_request_cancel(ucx.worker, (void *)transfer->device_data);
}
