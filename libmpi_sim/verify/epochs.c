/* Rules of epochs that only a check enforces. */
#include "libmpi_sim/coll/executor.h"
#include "libmpi_sim/rma/verify_windows.h"
#include "libmpi_sim/verify/verifier.h"

void verify_no_store(const struct window *window, int assertion)
{
    if (!(assertion & MPI_MODE_NOSTORE) || !window->has_synchronised || !window->stored_at.word)
        return;
    epoch_warn_of((struct epoch_conflict){
        phrase("a rank writes to its own window and then gives %s", "MPI_MODE_NOSTORE"),
        phrase("that flag promises that the caller has not written to its own window since it "
               "last synchronised, so a library need not show the new values to other ranks."),
        phrase("leave that flag out of this call."),
        {process->host.rank, current_call->caller, phrase("gives it")},
        {process->host.rank, window->stored_at, phrase("writes to the window")}});
}

void verify_window_synchronised(struct window *window)
{
    window->has_synchronised = true;
    window->stored_at = (struct call_site){0};
}

/* A rank that syncs or flushes in a loop may have learnt of the post by polling memory. */
bool verify_start_may_precede(const struct post *post)
{
    const struct window *window;
    LIST_FOREACH (window, &process->windows, link)
        if (window->may_be_polling)
            return false;
    return verifier() && explorer()->clock[post->stamp >> 32] < (uint32_t)post->stamp;
}

void verify_not_locked_and_exposed(const struct window *window)
{
    if (!window->is_exposed || !verifier())
        return;
    int locker = -1;
    bool awaits_origins = false;
    for (int rank = 0; rank < window_member_count(window); rank++) {
        locker = window_member(window, rank)->lock_asked_at.function ? rank : locker;
        awaits_origins |= window_member(window, rank)->is_exposed_to;
    }
    if (locker < 0 || !awaits_origins)
        return;
    epoch_warn_of((struct epoch_conflict){
        phrase("a window is locked while its owner has it posted"),
        phrase("from MPI_Win_post to MPI_Win_wait, MPI allows no lock on that window."),
        phrase("end one kind of epoch before the other begins, and put a barrier between them."),
        {process->host.rank, window->exposure.request.caller, phrase("posts here")},
        {group_process(window->comm->group, locker), window_member(window, locker)->lock_asked_at,
         phrase("took the lock here")}});
}

static void note_lock_between_fences(const struct window *window)
{
    if (!finding_is_new(FINDING_RMA_SYNC))
        return;
    struct finding_record finding =
        finding_here(FINDING_RMA_SYNC, SEVERITY_NOTE, phrase("a lock is taken between two fences"));
    finding_add_place(&finding, process->host.rank, window->locked_after_fence,
                      phrase("took the lock here"));
    finding.why = phrase("common libraries accept that, but by a strict reading of MPI the fences "
                         "enclose an epoch of their own, which no other may overlap.");
    finding.fix = phrase("give the first fence MPI_MODE_NOSUCCEED, or use MPI_Barrier.");
    report(&finding);
}

void verify_fence(struct window *window, int assertion)
{
    if (!verifier())
        return;
    if (window->locked_after_fence.function && !(assertion & MPI_MODE_NOPRECEDE))
        note_lock_between_fences(window);
    window->locked_after_fence = (struct call_site){0};
    agreement_check_option(window->comm, "MPI_MODE_NOPRECEDE", assertion & MPI_MODE_NOPRECEDE);
    agreement_check_option(window->comm, "MPI_MODE_NOSUCCEED", assertion & MPI_MODE_NOSUCCEED);
    verify_no_store(window, assertion);
}

uint64_t verify_own_stamp(void)
{
    return verifier() ? (uint64_t)explorer()->actor << 32 | *own_tick() : 0;
}
