/* Epochs in which the target makes no call: locks and flushes. */
#include "libmpi_sim/coll/table.h"
#include "libmpi_sim/rma/verify_windows.h"

static void ask_for_lock(struct window *window, int rank, int kind, bool is_unchecked,
                         struct call_site caller)
{
    struct member_state *member = window_member(window, rank);
    if (!is_unchecked)
        verify_lock_wanted(window, rank, kind == MPI_LOCK_EXCLUSIVE);
    member->lock = kind;
    member->locked_at = caller;
    member->lock_is_unchecked = is_unchecked;
    member->awaits_grant = !is_unchecked;
    window->locks_held++;
    struct control_message request = {.kind = kind == MPI_LOCK_SHARED ? CONTROL_LOCK_SHARED
                                                                      : CONTROL_LOCK_EXCLUSIVE,
                                      .caller = caller};
    if (member->awaits_grant)
        packet_send(window, packet_new(rank, request));
}

void epoch_lock_if_put_off(struct window *window, int rank)
{
    if (!window->is_locked_whole || rank == MPI_PROC_NULL)
        return;
    const struct member_state *own = window_member(window, window->comm->rank);
    if (!window_member(window, rank)->lock)
        ask_for_lock(window, rank, MPI_LOCK_SHARED, own->lock_is_unchecked, own->locked_at);
    if (window_member(window, rank)->awaits_grant)
        window_await(window, AWAIT_GRANTS, rank, rank + 1);
}

static void lock_members(struct window *window, int kind, int assertion, int first, int end)
{
    if (window->fence_is_open && !window->is_internal)
        window->locked_after_fence = current_call->caller;
    window->fence_is_open = false;
    if (!window->is_internal)
        tracing_set_topic(kind == MPI_LOCK_SHARED ? TOPIC_LOCK_SHARED : TOPIC_LOCK_EXCLUSIVE,
                          window->comm->context,
                          window->is_locked_whole ? ANY_RANK
                                                  : group_process(window->comm->group, first),
                          ANY_TAG);
    if (assertion & MPI_MODE_NOCHECK && !window->is_internal)
        verify_note_unchecked(UNCHECKED_LOCK_PROMISES);
    for (int rank = first; rank < end; rank++)
        ask_for_lock(window, rank, kind, assertion & MPI_MODE_NOCHECK, current_call->caller);
    if (assertion & MPI_MODE_NOCHECK)
        progress_poll();
    else
        window_await(window, AWAIT_GRANTS, first, end);
    for (int rank = first; rank < end; rank++)
        verify_lock_granted(window, rank);
    epoch_trace(window, kind == MPI_LOCK_SHARED ? EPOCH_LOCKED_SHARED : EPOCH_LOCKED_EXCLUSIVE,
                window->is_locked_whole ? ANY_RANK : first);
}

static int unlock_members(struct window *window, int first, int end)
{
    verify_accesses_complete(window, REACH_TARGET, first, end);
    FOR_EACH_KNOWN_MEMBER (rank, window, first, end) {
        const struct member_state *member = window_member(window, rank);
        if (!member->lock)
            continue;
        verify_release(window, rank,
                       member->lock == MPI_LOCK_SHARED ? SIGNAL_UNLOCK_SHARED
                                                       : SIGNAL_UNLOCK_EXCLUSIVE);
        window_send_through(window, rank,
                            member->lock_is_unchecked ? CONTROL_FLUSH : CONTROL_UNLOCK);
    }
    int error = window_await_answers(window, first, end);
    FOR_EACH_KNOWN_MEMBER (rank, window, first, end) {
        window->locks_held -= window_member(window, rank)->lock != 0;
        window_member(window, rank)->lock = 0;
    }
    verify_window_synchronised(window);
    epoch_trace(window, EPOCH_UNLOCKED, window->is_locked_whole ? ANY_RANK : first);
    window->is_locked_whole = false;
    return error;
}

/* MPI_Win_lock */
int epoch_lock(int kind, int rank, int assertion, struct window *window)
{
    if (kind != MPI_LOCK_SHARED && kind != MPI_LOCK_EXCLUSIVE)
        return fail(MPI_ERR_LOCKTYPE, "lock_type is %d, not MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE",
                    kind);
    RETURN_IF_ERROR(epoch_check_assertion(assertion, MPI_MODE_NOCHECK));
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    RETURN_IF_ERROR(epoch_check_none_open(window, true, true));
    if (window_member(window, rank)->lock) {
        epoch_fail(phrase("this rank still holds a lock on rank %d's window", rank),
                   phrase("close it first with %s.", "MPI_Win_unlock"));
        finding_add_place(failure(), process->host.rank, window_member(window, rank)->locked_at,
                          phrase("took the lock here"));
        return MPI_ERR_RMA_SYNC;
    }
    lock_members(window, kind, assertion, rank, rank + 1);
    return MPI_SUCCESS;
}

static int check_locked(const struct window *window, int rank)
{
    return window->is_locked_whole || window_member(window, rank)->lock
               ? MPI_SUCCESS
               : epoch_fail(phrase("this rank holds no lock on rank %d's window", rank),
                            phrase("take one first with MPI_Win_lock, giving the target's rank."));
}

/* MPI_Win_unlock */
int epoch_unlock(int rank, struct window *window)
{
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    RETURN_IF_ERROR(check_locked(window, rank));
    if (window->is_locked_whole)
        return epoch_fail(phrase("the lock comes from MPI_Win_lock_all"),
                          phrase("release it with MPI_Win_unlock_all."));
    return unlock_members(window, rank, rank + 1);
}

/* MPI_Win_lock_all */
int epoch_lock_all(int assertion, struct window *window)
{
    RETURN_IF_ERROR(epoch_check_assertion(assertion, MPI_MODE_NOCHECK));
    RETURN_IF_ERROR(epoch_check_none_open(window, false, true));
    window->is_locked_whole = true;
    /* MPI lets a lock on memory that the caller cannot reach itself wait for the first transfer. */
    int own = window->comm->rank, count = window_member_count(window);
    bool puts_off = count > MOST_RANKS_WITH_OWN_TABLES && !verify_is_on() &&
                    (!window->shared_segment || assertion & MPI_MODE_NOCHECK);
    lock_members(window, MPI_LOCK_SHARED, assertion, puts_off ? own : 0,
                 puts_off ? own + 1 : count);
    return MPI_SUCCESS;
}

/* MPI_Win_unlock_all */
int epoch_unlock_all(struct window *window)
{
    if (!window->is_locked_whole)
        return epoch_fail(phrase("no epoch from %s is open", "MPI_Win_lock_all"),
                          phrase("release a lock from MPI_Win_lock with MPI_Win_unlock."));
    return unlock_members(window, 0, window_member_count(window));
}

static void let_others_in(void)
{
    atomic_thread_fence(memory_order_seq_cst);
    progress_poll();
}

static void send_before_polling(struct window *window)
{
    if (!access_is_prompt())
        return;
    FOR_EACH_KNOWN_MEMBER (rank, window, 0, window_member_count(window))
        access_send_all(window, rank);
}

static int flush_members(struct window *window, enum reach reach, int first, int end)
{
    bool has_work = false;
    FOR_EACH_KNOWN_MEMBER (rank, window, first, end) {
        const struct member_state *member = window_member(window, rank);
        has_work |= !STAILQ_EMPTY(&member->unsent) || member->needs_flush;
        if (reach == REACH_TARGET)
            window_send_through(window, rank, CONTROL_FLUSH);
        else
            access_send_all(window, rank);
    }
    verify_window_synchronised(window);
    /* A loop of empty flushes is a way of waiting for others. */
    if (!has_work) {
        verify_window_polled(window);
        send_before_polling(window);
    }
    if (!has_work || reach == REACH_ORIGIN)
        let_others_in();
    verify_accesses_complete(window, reach, first, end);
    if (reach == REACH_TARGET)
        return window_await_answers(window, first, end);
    window_await(window, AWAIT_FETCHES, first, end);
    return MPI_SUCCESS;
}

/* MPI_Win_flush, MPI_Win_flush_local */
int epoch_flush(enum reach reach, int rank, struct window *window)
{
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    RETURN_IF_ERROR(check_locked(window, rank));
    return flush_members(window, reach, rank, rank + 1);
}

/* MPI_Win_flush_all, MPI_Win_flush_local_all */
int epoch_flush_all(enum reach reach, struct window *window)
{
    if (window->locks_held == 0)
        return epoch_fail(phrase("this rank holds no lock on the window"),
                          phrase("flush only between a lock and its unlock."));
    return flush_members(window, reach, 0, window_member_count(window));
}

/* MPI_Win_sync */
int epoch_sync(struct window *window)
{
    verify_window_synchronised(window);
    verify_window_polled(window);
    send_before_polling(window);
    let_others_in();
    return MPI_SUCCESS;
}
