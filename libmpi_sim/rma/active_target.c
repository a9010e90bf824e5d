/* Epochs in which the target takes part: fences, and post, start, complete and wait. */
#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/rma/verify_windows.h"

static struct call_site no_put_site_in(int assertion)
{
    return assertion & MPI_MODE_NOPUT ? current_call->caller : (struct call_site){0};
}

/* MPI_Win_fence */
int epoch_fence(int assertion, struct window *window)
{
    RETURN_IF_ERROR(epoch_check_assertion(assertion, MPI_MODE_NOSTORE | MPI_MODE_NOPUT |
                                                         MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED));
    if (assertion & MPI_MODE_NOPRECEDE && window->unfenced_transfer.function)
        return epoch_fail(phrase("MPI_MODE_NOPRECEDE promises that the fence completes no "
                                 "transfer, but there is one"),
                          phrase("leave that flag out of a fence that closes an epoch."));
    window->unfenced_transfer = (struct call_site){0};
    RETURN_IF_ERROR(epoch_check_none_open(window, false, false));
    verify_fence(window, assertion);
    window->no_put_asserted_at[(window->fences + 1) % 2] = no_put_site_in(assertion);
    FOR_EACH_KNOWN_MEMBER (rank, window, 0, window_member_count(window))
        window_send_through(window, rank, CONTROL_FLUSH);
    int error = window_await_answers(window, 0, window_member_count(window));
    verify_accesses_complete(window, REACH_TARGET, 0, window_member_count(window));
    coll_barrier(window->comm, NULL);
    landing_catch_up(window, ++window->fences);
    verify_window_synchronised(window);
    bool was_open = window->fence_is_open;
    window->fence_is_open = !(assertion & MPI_MODE_NOSUCCEED);
    if (was_open || window->fence_is_open)
        epoch_trace(window,
                    !was_open               ? EPOCH_FENCE_OPENS
                    : window->fence_is_open ? EPOCH_FENCE_RENEWS
                                            : EPOCH_FENCE_CLOSES,
                    ANY_RANK);
    return error;
}

static int check_group_in(const struct group *group, const struct window *window)
{
    return group_shared_members(group, window->comm->group) == group->size
               ? MPI_SUCCESS
               : fail(MPI_ERR_GROUP, "group has a member that is not in the window's communicator");
}

static int rank_in(const struct window *window, const struct group *group, int index)
{
    return group_rank_of(window->comm->group, group_process(group, index));
}

static void send_post(struct window *window, int rank, int assertion)
{
    struct control_message post = {.kind = CONTROL_POST,
                                   .operation = assertion,
                                   .id = verify_own_stamp(),
                                   .caller = current_call->caller};
    packet_send(window, packet_new(rank, post));
}

/* MPI_Win_post */
int epoch_post(struct group *group, int assertion, struct window *window)
{
    RETURN_IF_ERROR(
        epoch_check_assertion(assertion, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT));
    RETURN_IF_ERROR(check_group_in(group, window));
    if (window->is_exposed || window->unfenced_transfer.function)
        return epoch_check_none_open(window, true, false);
    verify_no_store(window, assertion);
    verify_window_synchronised(window);
    window->posted_no_put_at = no_put_site_in(assertion);
    window->is_exposed = true;
    window->fence_is_open = false;
    window_wait_begin(&window->exposure, window, AWAIT_COMPLETES, 0, window_member_count(window));
    for (int i = 0; i < group->size; i++) {
        int rank = rank_in(window, group, i);
        window_member(window, rank)->is_exposed_to = true;
        epoch_trace(window, EPOCH_EXPOSURE_OPENS, rank);
        verify_release(window, window->comm->rank, SIGNAL_FIRST_POST + rank);
        send_post(window, rank, assertion);
    }
    verify_not_locked_and_exposed(window);
    progress_advance();
    return MPI_SUCCESS;
}

/* MPI_Win_start */
int epoch_start(struct group *group, int assertion, struct window *window)
{
    RETURN_IF_ERROR(epoch_check_assertion(assertion, MPI_MODE_NOCHECK));
    RETURN_IF_ERROR(check_group_in(group, window));
    RETURN_IF_ERROR(epoch_check_none_open(window, false, true));
    window->is_started = true;
    window->fence_is_open = false;
    window->epoch_opened_at = current_call->caller;
    for (int i = 0; i < group->size; i++)
        window_member(window, rank_in(window, group, i))->is_started = true;
    window_await(window, AWAIT_POSTS, 0, window_member_count(window));
    verify_window_synchronised(window);
    for (int i = 0; i < group->size; i++) {
        int rank = rank_in(window, group, i);
        window_member(window, rank)->posts_unused--;
        assertion_check_no_check(window, rank, assertion);
        verify_acquire(window, rank, SIGNAL_FIRST_POST + window->comm->rank);
        epoch_trace(window, EPOCH_ACCESS_OPENS, rank);
    }
    return MPI_SUCCESS;
}

static int check_epoch_from(const char *opener, bool is_open)
{
    return is_open ? MPI_SUCCESS
                   : epoch_fail(phrase("no epoch from %s is open", opener),
                                phrase("an origin calls MPI_Win_start and MPI_Win_complete; a "
                                       "target calls MPI_Win_post and MPI_Win_wait."));
}

/* MPI_Win_complete */
int epoch_complete(struct window *window)
{
    RETURN_IF_ERROR(check_epoch_from("MPI_Win_start", window->is_started));
    FOR_EACH_KNOWN_MEMBER (rank, window, 0, window_member_count(window)) {
        if (window_member(window, rank)->is_started) {
            verify_accesses_complete(window, REACH_TARGET, rank, rank + 1);
            verify_release(window, rank, SIGNAL_COMPLETE);
            window_send_through(window, rank, CONTROL_COMPLETE);
        }
        window_member(window, rank)->is_started = false;
    }
    window->is_started = false;
    int error = window_await_answers(window, 0, window_member_count(window));
    verify_window_synchronised(window);
    epoch_trace(window, EPOCH_ACCESS_CLOSES, ANY_RANK);
    return error;
}

/* MPI_Win_wait */
int epoch_wait(struct window *window)
{
    RETURN_IF_ERROR(check_epoch_from("MPI_Win_post", window->is_exposed));
    request_finish(&window->exposure.request, NULL);
    verify_acquire(window, window->comm->rank, SIGNAL_COMPLETE);
    verify_exposure_ends(window);
    landing_catch_up(window, UINT64_MAX);
    window->is_exposed = false;
    verify_window_synchronised(window);
    epoch_trace(window, EPOCH_EXPOSURE_CLOSES, ANY_RANK);
    return MPI_SUCCESS;
}

/* MPI_Win_test */
int epoch_test(struct window *window, int *flag)
{
    RETURN_IF_ERROR(check_epoch_from("MPI_Win_post", window->is_exposed));
    request_mark_awaited(&window->exposure.request);
    progress_poll();
    *flag = request_outstanding(&window->exposure.request) == 0;
    current_call->found_nothing = !*flag;
    return *flag ? epoch_wait(window) : MPI_SUCCESS;
}
