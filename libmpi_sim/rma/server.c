/* A rank's side of a window: takes in control messages, and keeps its lock. */
#include "libmpi_sim/rma/verify_windows.h"

#include <string.h>

/* Readers may pass a waiting writer, which spares some deadlocks, but not for ever. */
enum { NOBODY = -1, MOST_OVERTAKERS = 16 };

static struct window *window_of(struct request *server)
{
    return (struct window *)((char *)server - offsetof(struct window, server));
}

static void grant_locks(struct window *window)
{
    for (int *link = &window->first_in_line; *link != NOBODY && !window->lock_is_exclusive;) {
        int rank = *link;
        struct member_state *member = window_member(window, rank);
        bool is_first = link == &window->first_in_line,
             wants_all = member->lock_wanted == MPI_LOCK_EXCLUSIVE;
        if (wants_all ? window->lock_holders > 0
                      : !is_first && window->overtakers == MOST_OVERTAKERS) {
            link = &member->next_in_line;
            continue;
        }
        *link = member->next_in_line;
        window->overtakers = is_first ? 0 : window->overtakers + 1;
        window->lock_holders++;
        window->lock_is_exclusive = wants_all;
        control_send(window, rank, CONTROL_GRANT);
    }
}

static void join_line(struct window *window, int rank, int kind)
{
    int *link = &window->first_in_line;
    while (*link != NOBODY)
        link = &window_member(window, *link)->next_in_line;
    *link = rank;
    window_member(window, rank)->next_in_line = NOBODY;
    window_member(window, rank)->lock_wanted = kind;
    grant_locks(window);
}

static void answer(struct window *window, int rank, enum control_kind kind)
{
    struct member_state *member = window_member(window, rank);
    packet_send(window,
                packet_new(rank, (struct control_message){.kind = CONTROL_ANSWER,
                                                          .caller = member->stray_transfer}));
    member->stray_transfer = (struct call_site){0};
    if (kind == CONTROL_COMPLETE)
        member->is_exposed_to = false;
    if (kind == CONTROL_UNLOCK) {
        member->lock_asked_at = (struct call_site){0};
        window->lock_holders--;
        window->lock_is_exclusive = false;
        grant_locks(window);
    }
}

/* A window is served only when something has come for it, so that idle ones cost nothing. */
static void on_control(struct transfer *inbox)
{
    request_run_in_background(
        &((struct window *)((char *)inbox - offsetof(struct window, inbox)))->server);
}

static void on_body(struct transfer *tail)
{
    request_run_in_background(
        &((struct packet *)((char *)tail - offsetof(struct packet, tail)))->window->server);
}

static void take_transfer(struct window *window, int rank, const struct control_message *control)
{
    struct packet *packet = packet_new(rank, *control);
    size_t bytes = body_bytes_of(control);
    if (bytes <= INLINE_BODY_BYTES) {
        memcpy(packet->body, window->received.body, bytes);
        landing_accept(window, packet);
        return;
    }
    window->arriving = packet;
    packet->window = window;
    packet->tail = (struct transfer){.data = packet->body, .bytes = bytes, .when_done = on_body};
    window_transfer(window, &packet->tail, rank, control->tag);
}

static void take_control(struct window *window, int rank, const struct control_message *control)
{
    struct member_state *member = window_member(window, rank);
    switch (control->kind) {
    case CONTROL_FLUSH:
    case CONTROL_UNLOCK:
    case CONTROL_COMPLETE:
        answer(window, rank, control->kind);
        break;
    case CONTROL_ANSWER:
        member->answers_due--;
        if (control->caller.function)
            window->stray_transfer = control->caller;
        break;
    case CONTROL_LOCK_SHARED:
    case CONTROL_LOCK_EXCLUSIVE:
        member->lock_asked_at = control->caller;
        verify_not_locked_and_exposed(window);
        join_line(window, rank,
                  control->kind == CONTROL_LOCK_SHARED ? MPI_LOCK_SHARED : MPI_LOCK_EXCLUSIVE);
        break;
    case CONTROL_GRANT:
        member->awaits_grant = false;
        break;
    case CONTROL_POST:
        member->posts_unused++;
        member->post =
            (struct post){control->caller, control->id, control->operation & MPI_MODE_NOCHECK};
        break;
    default:
        take_transfer(window, rank, control);
    }
}

static void listen_for_control(struct window *window)
{
    window->inbox = (struct transfer){
        .data = &window->received, .bytes = sizeof window->received, .when_done = on_control};
    window_transfer(window, &window->inbox, ANY_RANK, TAG_CONTROL);
}

/* Control messages are handled strictly one after another, which is what makes accumulates atomic.
 */
static int serve(struct request *server)
{
    struct window *window = window_of(server);
    while (window->arriving ? window->arriving->tail.done
                            : window->inbox.done && !window->inbox.cancelled) {
        struct packet *arrived = window->arriving;
        window->arriving = NULL;
        if (arrived) {
            landing_accept(window, arrived);
        } else {
            take_control(window, window->inbox.arrival.envelope.source, &window->received.control);
            listen_for_control(window);
        }
    }
    return 0;
}

static void describe_locks(struct request *server, struct operation_record record)
{
    const struct window *window = window_of(server);
    FOR_EACH_KNOWN_MEMBER (rank, window, 0, window_member_count(window)) {
        const struct member_state *member = window_member(window, rank);
        if (!member->lock || member->awaits_grant || member->lock_is_unchecked)
            continue;
        record.kind = OPERATION_LOCK_HELD;
        record.peer = group_process(window->comm->group, rank);
        record.envelope.context = window->comm->context;
        record.caller = member->locked_at;
        process_record(RECORD_OPERATION, &record, sizeof record);
    }
}

static const struct request_class server_class = {NULL, serve, NULL, describe_locks, NULL, NULL};

void server_start(struct window *window)
{
    STAILQ_INIT(&window->outgoing);
    STAILQ_INIT(&window->unlanded);
    window->first_in_line = NOBODY;
    if (LIST_EMPTY(&process->windows))
        process->device->serve_while_away(true);
    LIST_INSERT_HEAD(&process->windows, window, link);
    request_activate(&window->server, &server_class, window->comm);
    listen_for_control(window);
}

void server_stop(struct window *window)
{
    process->device->cancel(&window->inbox);
    progress_advance();
    while (!window->inbox.done || !packets_reap(window))
        progress_wait(1);
    landing_catch_up(window, UINT64_MAX);
    request_deactivate(&window->server);
    LIST_REMOVE(window, link);
    if (LIST_EMPTY(&process->windows))
        process->device->serve_while_away(false);
}
