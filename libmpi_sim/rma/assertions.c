/* The assertions of a fence, a post or a start, held against what the ranks really do. */
#include "libmpi_sim/rma/verify_windows.h"

static struct place_record given_at(struct call_site caller)
{
    return (struct place_record){process->host.rank, caller, phrase("gives it")};
}

void assertion_check_no_put(const struct window *window, const struct packet *packet)
{
    const struct control_message *control = &packet->control;
    if (!control->is_fenced && !window_member(window, packet->rank)->is_exposed_to)
        return;
    struct call_site asserted_at = control->is_fenced
                                       ? window->no_put_asserted_at[control->fences % 2]
                                       : window->posted_no_put_at;
    if (!asserted_at.function || control->data_bytes == 0)
        return;
    epoch_warn_of((struct epoch_conflict){
        phrase("a transfer writes to a window whose owner gave %s", "MPI_MODE_NOPUT"),
        phrase("that flag promises that no put or accumulate reaches the caller's own window "
               "before the next %s, and a library may rely on it.",
               control->is_fenced ? "MPI_Win_fence" : "MPI_Win_wait"),
        phrase("leave that flag out on every rank that is a target."),
        given_at(asserted_at),
        {group_process(window->comm->group, packet->rank), control->caller,
         phrase("this is the transfer")}});
}

void assertion_check_no_check(const struct window *window, int rank, int assertion)
{
    const struct post *post = &window_member(window, rank)->post;
    int poster = group_process(window->comm->group, rank);
    bool is_given = assertion & MPI_MODE_NOCHECK;
    if (is_given != post->is_unchecked) {
        struct phrase details[] = {phrase("does not give it"), phrase("gives it")};
        epoch_warn_of((struct epoch_conflict){
            phrase("only one of a post and its start gives %s", "MPI_MODE_NOCHECK"),
            phrase("with that flag a library may skip the signal from the post to the start, so "
                   "both sides must agree."),
            phrase("give it in both calls, or in neither."),
            {process->host.rank, current_call->caller, details[is_given]},
            {poster, post->caller, details[post->is_unchecked]}});
    } else if (is_given && verify_start_may_precede(post)) {
        epoch_warn_of((struct epoch_conflict){
            phrase("a start with %s may come before its post", "MPI_MODE_NOCHECK"),
            phrase("that flag promises that the target has already posted, so a library need not "
                   "wait for it; but nothing puts these two calls in that order."),
            phrase("leave that flag out of both calls, or put a message or a barrier between "
                   "them."),
            given_at(current_call->caller),
            {poster, post->caller, phrase("posts here")}});
    }
}
