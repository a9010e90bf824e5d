/* Each access to a window, with its rank's vector clock, and the synchronisation that orders them.
 */
#include "libmpi_sim/rma/verify_windows.h"

#include "base/hash.h"
#include "libmpi_sim/verify/threads.h"

#include <string.h>

enum { MOST_ACCESSES = 1 << 17 };

static bool is_followed(const struct window *window)
{
    return verifier() && !window->is_internal;
}

static uint32_t tick(void)
{
    window_flush_own_accesses();
    return ++*own_tick();
}

static uint64_t key_of(const struct window *window, int rank, int64_t subject)
{
    return hash_pair(hash_pair(window->comm->identity, (uint64_t)rank), (uint64_t)subject);
}

static uint32_t *signal_clock(const struct window *window, int rank, int signal)
{
    return explorer()->shared_clock(key_of(window, rank, -2 - signal));
}

void verify_release(const struct window *window, int rank, int signal)
{
    if (!is_followed(window))
        return;
    tick();
    clock_join(signal_clock(window, rank, signal), explorer()->clock, explorer()->width);
}

void verify_acquire(const struct window *window, int rank, int signal)
{
    if (is_followed(window))
        clock_join(explorer()->clock, signal_clock(window, rank, signal), explorer()->width);
}

void verify_lock_wanted(const struct window *window, int rank, bool is_exclusive)
{
    if (is_followed(window))
        explorer()->await_access(key_of(window, rank, -1), is_exclusive, current_call->caller);
}

static void join_earlier_holders(uint32_t *clock, const struct window *window, int rank)
{
    int first = window_member(window, rank)->lock == MPI_LOCK_EXCLUSIVE ? SIGNAL_UNLOCK_SHARED
                                                                        : SIGNAL_UNLOCK_EXCLUSIVE;
    for (int signal = first; signal <= SIGNAL_UNLOCK_EXCLUSIVE; signal++)
        clock_join(clock, signal_clock(window, rank, signal), explorer()->width);
}

static void prove_lock(struct window *window, int rank)
{
    struct member_state *member = window_member(window, rank);
    if (!member->lock_is_unproven)
        return;
    member->lock_is_unproven = false;
    if (verifier()->unproven_lock == member)
        verifier()->unproven_lock = NULL;
    join_earlier_holders(explorer()->clock, window, rank);
}

/* Only a lock on memory that the caller can reach itself must be held when the call returns. Any
 * other orders just the transfers under it, until one of them is complete. */
void verify_lock_granted(struct window *window, int rank)
{
    if (!is_followed(window))
        return;
    struct member_state *member = window_member(window, rank);
    verifier()->locks_begun++;
    member->lock_is_unproven = true;
    if (current_call->caller.function == FUNCTION_WIN_LOCK)
        thread_calls_check_epoch(window, rank, USE_WRITE);
    /* Any thread may be the one that completes a transfer. */
    if (rank == window->comm->rank || window->flavor == MPI_WIN_FLAVOR_SHARED ||
        explorer()->thread_room > 0)
        prove_lock(window, rank);
    else if (member->lock == MPI_LOCK_EXCLUSIVE)
        verifier()->unproven_lock = member;
}

void window_record_access(const struct window *window, int rank, struct access_record record)
{
    if (verifier()->accesses_recorded == MOST_ACCESSES / settings()->size) {
        verify_note_unchecked(UNCHECKED_ACCESSES);
        return;
    }
    verifier()->accesses_recorded++;
    union {
        struct access_record record;
        char space[sizeof(struct access_record) +
                   sizeof(uint32_t[MOST_CONTROLLED_RANKS + SPAWNED_RANKS_FOLLOWED])];
    } entry;
    size_t clock_bytes = (size_t)explorer()->width * sizeof(uint32_t);
    record.rank = process->host.rank;
    record.actor = explorer()->actor;
    record.issue = verifier()->issues;
    record.target = group_process(window->comm->group, rank);
    record.window = window->comm->identity;
    record.time_ns = process->device->now_ns();
    const struct member_state *member = window_member(window, rank),
                              *other = verifier()->unproven_lock;
    record.is_under_lock = member->lock != 0;
    record.locks = verifier()->locks_begun;
    record.messages = verifier()->messages_begun;
    record.other_lock = other && other != member ? other->locked_at : (struct call_site){0};
    entry.record = record;
    memcpy(entry.record.clock, explorer()->clock, clock_bytes);
    if (member->lock_is_unproven)
        join_earlier_holders(entry.record.clock, window, rank);
    process_record(RECORD_ACCESS, &entry, sizeof record + clock_bytes);
}

static enum access_kind kind_of(const struct access_call *call)
{
    if (call->kind == CONTROL_PUT || call->kind == CONTROL_GET)
        return call->kind == CONTROL_PUT ? ACCESS_PUT : ACCESS_GET;
    if (call->kind == CONTROL_ACCUMULATE)
        return ACCESS_ACCUMULATE;
    return call->op && call->op->object.handle == MPI_NO_OP ? ACCESS_ATOMIC_READ : ACCESS_ATOMIC;
}

/* Programs build locks and flags of their own from atomic operations. */
static void order_atomic(const struct window *window, const struct access_call *call,
                         int64_t offset)
{
    bool fetches = call->result.type != NULL;
    if (window_member(window, call->rank)->lock != MPI_LOCK_EXCLUSIVE)
        explorer()->await_access(key_of(window, call->rank, offset),
                                 fetches || call->op->object.handle == MPI_REPLACE,
                                 current_call->caller);
    if (fetches)
        verify_acquire(window, call->rank, SIGNAL_ATOMIC);
    if (kind_of(call) != ACCESS_ATOMIC_READ)
        verify_release(window, call->rank, SIGNAL_ATOMIC);
}

static struct access_record describe(const struct access_call *call, uint32_t unit)
{
    struct access_record record = {.kind = kind_of(call), .caller = current_call->caller};
    if (record.kind < ACCESS_ACCUMULATE)
        return record;
    const struct datatype *type = datatype_of_element(unit);
    record.unit.bytes = (int32_t)type->extent;
    record.unit.is_floating =
        type->number && type->number->family & (FAMILY_FLOATING | FAMILY_COMPLEX);
    snprintf(record.unit.name, sizeof record.unit.name, "%.26s", datatype_name(type));
    snprintf(record.operation, sizeof record.operation, "%s",
             call->op ? call->op->predefined->name : "");
    return record;
}

void verify_access_issued(struct window *window, const struct access_call *call, uint32_t unit,
                          const struct stretch_list *stretches, struct request *request)
{
    if (!is_followed(window))
        return;
    struct member_state *member = window_member(window, call->rank);
    thread_calls_check_epoch(window, ANY_RANK, USE_READ);
    thread_calls_check_epoch(window, call->rank, USE_READ);
    if (kind_of(call) >= ACCESS_ACCUMULATE)
        order_atomic(window, call,
                     window->flavor == MPI_WIN_FLAVOR_DYNAMIC
                         ? 0
                         : stretches->items->offset); /* addresses vary */
    verify_claim(stream_of(call->source.start, call->source.type), bytes_in(call->source),
                 USE_READ);
    /* Programs commonly have the old value returned in place of the expected one. */
    if (call->compare && call->compare != call->result.start)
        verify_claim(stream_of(call->compare, call->source.type), bytes_in(call->source), USE_READ);
    verify_claim(stream_of(call->result.start, call->result.type), bytes_in(call->result),
                 USE_WRITE);
    claims_hand_over(request ? (void *)request : member, member);
    member->open_accesses = OPEN_AT_ORIGIN | OPEN_AT_TARGET;
    member->last_issued_at = ++verifier()->issues;
    tick();
    struct access_record record = describe(call, unit);
    record.displacement_unit = member->unit_bytes;
    for (const struct stretch *at = stretches->items; at < stretches->items + stretches->count;
         at++) {
        record.runs = byte_runs_of(at->offset, at->bytes, at->count, at->stride);
        window_record_access(window, call->rank, record);
    }
}

static void record_completion(const struct window *window, int rank,
                              struct completion_record record)
{
    record.rank = process->host.rank;
    record.target = group_process(window->comm->group, rank);
    record.window = window->comm->identity;
    record.actor = explorer()->actor;
    record.tick = tick();
    record.caller = current_call->caller;
    process_record(RECORD_COMPLETION, &record, sizeof record);
}

void verify_accesses_complete(struct window *window, enum reach reach, int first, int end)
{
    if (!verifier())
        return;
    int closed = reach == REACH_TARGET ? OPEN_AT_ORIGIN | OPEN_AT_TARGET : OPEN_AT_ORIGIN;
    for (int rank = first; rank < end; rank++) {
        struct member_state *member = window_member(window, rank);
        prove_lock(window, rank);
        if (current_call->caller.function == FUNCTION_WIN_UNLOCK && !window->is_internal)
            thread_calls_check_epoch(window, rank, USE_WRITE);
        /* A sibling's flush may have completed this thread's transfers too. */
        threads_follow_earlier(member);
        if (!(member->open_accesses & closed))
            continue;
        member->open_accesses &= ~closed;
        record_completion(window, rank,
                          (struct completion_record){.only_reads = reach == REACH_ORIGIN,
                                                     .lands_later = member->is_started,
                                                     .until = verifier()->issues});
        claims_end(member);
        threads_precede_later(member);
    }
    window_flush_own_accesses();
}

void verify_exposure_ends(const struct window *window)
{
    if (verifier())
        record_completion(window, window->comm->rank,
                          (struct completion_record){.ends_exposure = true});
}

void verify_access_request_complete(struct window *window, int rank, uint32_t issued_at)
{
    if (!is_followed(window) || !issued_at)
        return;
    prove_lock(window, rank);
    threads_follow_earlier(window_member(window, rank));
    record_completion(
        window, rank,
        (struct completion_record){.only_reads = true, .since = issued_at, .until = issued_at});
}

void verify_window_polled(struct window *window)
{
    if (!is_followed(window) || window->may_be_polling)
        return;
    window->may_be_polling = true;
    record_completion(window, window->comm->rank, (struct completion_record){.is_sync = true});
}
