/* A rank's loads and stores in windows, gathered into runs for each line of the program. */
#include "base/hash.h"
#include "libmpi_sim/rma/verify_windows.h"
#include "libmpi_sim/verify/verifier.h"

#include <sys/param.h>

static void widen_bounds(int64_t start, int64_t end)
{
    struct verifier *self = verifier();
    self->windows_low = self->windows_high ? MIN(self->windows_low, start) : start;
    self->windows_high = MAX(self->windows_high, end);
}

void verify_window_memory(const struct window *window, uintptr_t start, MPI_Aint bytes, int change)
{
    if (!verifier() || window->is_internal)
        return;
    window_flush_own_accesses();
    if (window->shared_segment) {
        const struct member_state *last = window_member(window, window_member_count(window) - 1);
        start = (uintptr_t)window->shared_segment;
        bytes = (MPI_Aint)((uintptr_t)last->shared_base - start) + last->size;
    }
    if (bytes > 0)
        widen_bounds((int64_t)start, (int64_t)start + bytes);
    touches_cover(&(struct byte_runs){(int64_t)start, bytes, 1, bytes}, true, change);
}

static OUT_OF_LINE void close_run(struct open_run *open)
{
    if (open->window)
        window_record_access(
            open->window, open->owner,
            (struct access_record){.kind = open->is_store ? ACCESS_STORE : ACCESS_LOAD,
                                   .caller = open->caller,
                                   .runs = open->runs});
    open->window = NULL;
}

void window_flush_own_accesses(void)
{
    /* Loads come first, as they do in an update. */
    for (int is_store = 0; verifier()->has_open_runs && is_store < 2; is_store++)
        for (int i = 0; i < OPEN_RUNS; i++)
            if (verifier()->open_runs[i].is_store == is_store)
                close_run(&verifier()->open_runs[i]);
    verifier()->has_open_runs = false;
}

static bool extend(struct byte_runs *runs, const struct byte_runs *next)
{
    int64_t step = next->start - (runs->start + (runs->count - 1) * runs->stride),
            end = byte_runs_end(runs);
    if (next->count > 1)
        return false;
    if (runs->count == 1 && next->start <= end && next->start + next->bytes >= runs->start) {
        runs->start = MIN(runs->start, next->start);
        runs->bytes = runs->stride = MAX(end, next->start + next->bytes) - runs->start;
        return true;
    }
    if (next->bytes != runs->bytes ||
        (runs->count == 1 ? step < 0 : step != runs->stride && step != 0))
        return false;
    runs->stride = step ? step : runs->stride;
    runs->count += step != 0;
    return true;
}

static bool overlaps(const struct byte_runs *runs, uintptr_t start, MPI_Aint bytes)
{
    return runs->start < (int64_t)start + bytes && (int64_t)start < byte_runs_end(runs) &&
           bytes > 0;
}

static bool is_in(const struct window *window, const struct byte_runs *runs)
{
    for (const struct attachment *at = window->attachments; at; at = at->next)
        if (overlaps(runs, at->start, at->size))
            return true;
    return !window->is_internal && overlaps(runs, (uintptr_t)window->base, window->size);
}

/* `inside` counts from the start of the owner's part. */
static OUT_OF_LINE void note_access(const struct window *window, int owner, struct byte_runs inside,
                                    bool is_store, struct call_site caller)
{
    uint64_t key =
        hash_pair(hash_pair(caller.word + is_store, (uint64_t)owner), window->comm->identity);
    struct open_run *open = &verifier()->open_runs[key % OPEN_RUNS];
    if (open->window == window && open->owner == owner && open->caller.word == caller.word &&
        open->is_store == is_store && extend(&open->runs, &inside))
        return;
    close_run(open);
    *open = (struct open_run){window, owner, caller, is_store, inside};
    verifier()->has_open_runs = true;
}

static struct byte_runs counted_from(const void *base, struct byte_runs runs)
{
    runs.start -= (int64_t)base;
    return runs;
}

void window_note_own_access(const struct byte_runs *runs, bool is_store, struct call_site caller)
{
    if (runs->start >= verifier()->windows_high || byte_runs_end(runs) <= verifier()->windows_low)
        return;
    struct window *window;
    LIST_FOREACH (window, &process->windows, link) {
        int own = window->comm->rank;
        for (int rank = 0; window->shared_segment && rank < window_member_count(window); rank++) {
            const struct member_state *member = window_member(window, rank);
            if (rank != own && overlaps(runs, (uintptr_t)member->shared_base, member->size))
                note_access(window, rank, counted_from(member->shared_base, *runs), is_store,
                            caller);
        }
        if (!is_in(window, runs) || window->lost_at.word)
            continue;
        if (is_store)
            window->stored_at = caller;
        note_access(window, own, counted_from(window->base, *runs), is_store, caller);
    }
}

void window_note_loss(const struct byte_runs *runs, struct call_site loser, bool is_freed)
{
    struct window *window;
    window_note_own_access(runs, true, loser); /* a transfer that may come later races with it */
    LIST_FOREACH (window, &process->windows, link) {
        if (window->flavor != MPI_WIN_FLAVOR_CREATE || !is_in(window, runs) || window->lost_at.word)
            continue;
        window->lost_at = loser;
        window->was_freed = is_freed;
    }
}

void verify_window_used(const struct window *window)
{
    bool is_last_use = current_call->caller.function == FUNCTION_WIN_FREE;
    if (!window->lost_at.word || !(is_last_use || current_call->flags & CALL_TRACED))
        return;
    struct finding_record finding =
        finding_here(FINDING_BUFFER_IN_USE, is_last_use ? SEVERITY_WARNING : SEVERITY_ERROR,
                     phrase("a window's memory is given up before MPI_Win_free"));
    finding.places[0].detail = phrase("still uses the window");
    finding_add_place(&finding, process->host.rank, window->lost_at,
                      window->was_freed ? phrase("frees the buffer")
                                        : phrase("returns, which ends the variable"));
    finding.why =
        phrase("until MPI_Win_free has returned, other ranks may read and write that memory.");
    finding.fix = phrase("free the window first, or let MPI_Win_allocate provide the memory.");
    if (!is_last_use)
        report_and_stop(&finding);
    if (finding_is_new(finding.kind))
        report(&finding);
}
