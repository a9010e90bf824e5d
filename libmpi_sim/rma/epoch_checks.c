/* One-sided calls outside an epoch, and epochs that are wrongly nested. */
#include "base/hash.h"
#include "libmpi_sim/rma/window.h"

int epoch_fail(struct phrase problem, struct phrase fix)
{
    fail_describe("%s", problem.text);
    failure()->kind = FINDING_RMA_SYNC;
    failure()->fix = fix;
    return MPI_ERR_RMA_SYNC;
}

void epoch_warn_of(struct epoch_conflict conflict)
{
    struct place_record rule = conflict.rule, deed = conflict.deed;
    if (!finding_is_first(hash_pair(rule.caller.word, deed.caller.word)))
        return;
    struct finding_record finding =
        finding_here(FINDING_RMA_SYNC, SEVERITY_WARNING, conflict.problem);
    finding.places[0] = deed;
    finding_add_place(&finding, rule.rank, rule.caller, rule.detail);
    finding.why = conflict.why;
    finding.fix = conflict.fix;
    report(&finding);
}

int epoch_check_assertion(int assertion, int allowed)
{
    return assertion & ~allowed
               ? fail(MPI_ERR_ASSERT, "assert is %d, which has a flag that this call does not take",
                      assertion)
               : MPI_SUCCESS;
}

int epoch_check_covers(const struct window *window, int rank, bool has_request)
{
    if (rank == MPI_PROC_NULL || window->is_locked_whole || window_member(window, rank)->lock)
        return MPI_SUCCESS;
    if (window->locks_held > 0)
        return epoch_fail(phrase("this rank holds no lock on rank %d's window", rank),
                          phrase("give MPI_Win_lock the target's rank, not the caller's."));
    if (!window->fence_is_open && !window->is_started) {
        epoch_fail(phrase("no access epoch is open on the window"),
                   phrase("open one first with MPI_Win_fence, MPI_Win_start or MPI_Win_lock."));
        failure()->why =
            phrase("only inside an epoch is the target's memory ready to be read or written.");
        return MPI_ERR_RMA_SYNC;
    }
    if (has_request)
        return epoch_fail(phrase("the calls that give a request may be used only under a lock"),
                          phrase("use the form without a request, or MPI_Win_lock."));
    if (window->is_started && !window_member(window, rank)->is_started)
        return epoch_fail(phrase("rank %d is not in the group given to MPI_Win_start", rank),
                          phrase("put every target in that group."));
    return MPI_SUCCESS;
}

struct open_epoch {
    struct phrase problem, fix, detail;
    struct call_site caller;
};

static struct open_epoch open_epoch_of(const struct window *window, bool allows_exposure)
{
    struct phrase opened = phrase("opened it here");
    if (window->unfenced_transfer.function)
        return (struct open_epoch){
            phrase("a transfer is still waiting for the fence that completes it"),
            phrase("close the epoch with another MPI_Win_fence."), phrase("this is the transfer"),
            window->unfenced_transfer};
    if (window->is_started)
        return (struct open_epoch){phrase("the epoch from MPI_Win_start is still open"),
                                   phrase("close it first with %s.", "MPI_Win_complete"), opened,
                                   window->epoch_opened_at};
    if (window->is_exposed && !allows_exposure)
        return (struct open_epoch){phrase("the epoch from MPI_Win_post is still open"),
                                   phrase("close it first with %s.", "MPI_Win_wait"), opened,
                                   window->exposure.request.caller};
    int rank = members_next_known(window, 0);
    while (!window_member(window, rank)->lock &&
           members_next_known(window, rank + 1) < window_member_count(window))
        rank = members_next_known(window, rank + 1);
    return (struct open_epoch){
        phrase("this rank still holds a lock on rank %d's window", rank),
        phrase("close it first with %s.",
               window->is_locked_whole ? "MPI_Win_unlock_all" : "MPI_Win_unlock"),
        phrase("took the lock here"), window_member(window, rank)->locked_at};
}

static bool has_open_epoch(const struct window *window, bool allows_locks, bool allows_exposure)
{
    return window->unfenced_transfer.function || window->is_started ||
           (window->is_exposed && !allows_exposure) ||
           (window->locks_held > 0 && (!allows_locks || window->is_locked_whole));
}

int epoch_check_none_open(const struct window *window, bool allows_locks, bool allows_exposure)
{
    if (!has_open_epoch(window, allows_locks, allows_exposure))
        return MPI_SUCCESS;
    struct open_epoch epoch = open_epoch_of(window, allows_exposure);
    epoch_fail(epoch.problem, epoch.fix);
    finding_add_place(failure(), process->host.rank, epoch.caller, epoch.detail);
    return MPI_ERR_RMA_SYNC;
}

void epoch_warn_of_those_left_open(void)
{
    const struct window *window;
    LIST_FOREACH (window, &process->windows, link) {
        if (window->is_internal || !epoch_check_none_open(window, false, false))
            continue;
        failure()->severity = SEVERITY_WARNING;
        report(failure());
    }
}
