/* The loads and stores of an instrumented program, as far as they come near watched memory. */
#include "libmpi_sim/verify/threads.h"

#include <sys/param.h>
#include <unwind.h>

HOOK void MPIX_Sim_watch_with(struct watch_filter *programs, bool keeps_wildcards)
{
    if (verifier()) {
        verifier()->filter = programs;
        fresh_open();
    }
    if (keeps_wildcards)
        return;
    process->any_source = MPISIM_WATCHED_ANY_SOURCE;
    process->any_tag = MPISIM_WATCHED_ANY_TAG;
}

bool touches_are_seen(void)
{
    return verifier() && verifier()->filter;
}

static void cover_slots(uintptr_t start, uintptr_t bytes, bool also_loads, int change)
{
    uintptr_t count = MIN(WATCH_SLOTS, (start + bytes - 1) / WATCH_GRAIN - start / WATCH_GRAIN + 1);
    for (uintptr_t i = 0; i < count; i++) {
        size_t slot = watch_slot(start + i * WATCH_GRAIN);
        verifier()->filter->stores[slot] = (uint16_t)(verifier()->filter->stores[slot] + change);
        if (also_loads)
            verifier()->filter->loads[slot] = (uint16_t)(verifier()->filter->loads[slot] + change);
    }
}

void touches_cover(const struct byte_runs *runs, bool also_loads, int change)
{
    if (!touches_are_seen() || runs->bytes == 0)
        return;
    if (!(process->host.job->result.unchecked_parts & UNCHECKED_LIBRARIES))
        verify_note_unchecked(UNCHECKED_LIBRARIES);
    verifier()->filter->stretches += change;
    for (int64_t i = 0; i < runs->count; i++)
        cover_slots((uintptr_t)(runs->start + i * runs->stride), (uintptr_t)runs->bytes, also_loads,
                    change);
}

/* A user's reduction runs inside an MPI call. */
static bool is_watching(void)
{
    return touches_are_seen() && verifier()->filter->stretches &&
           (!current_call || current_call->caller.function == FUNCTION_FREE_MEM) &&
           process->phase == RANK_INITIALIZED && thread_runs_alone();
}

/* While threads are followed, the program's hooks pass on every access. Returns whether they would
 * have passed on this one anyway. */
static bool note_threads_touch(const void *address, size_t bytes, bool is_store, const void *code)
{
    const uint16_t *cover = is_store ? verifier()->filter->stores : verifier()->filter->loads;
    if (this_thread()->sim.scheduled && threads_are_compared())
        thread_buffers_note_touch(address, bytes, is_store ? USE_WRITE : USE_READ,
                                  call_site_at(code, 0));
    return bytes > WATCH_GRAIN || cover[watch_slot((uintptr_t)address)] ||
           cover[watch_slot((uintptr_t)address + bytes - 1)];
}

HOOK HOT void MPIX_Sim_touch(const void *address, size_t bytes, bool is_store, const void *code)
{
    if (bytes == 0 || !touches_are_seen() ||
        (verifier()->filter->follows_threads &&
         !note_threads_touch(address, bytes, is_store, code)) ||
        !is_watching())
        return;
    struct byte_runs runs = {(int64_t)address, (int64_t)bytes, 1, (int64_t)bytes};
    claims_check_touch(&runs, is_store ? USE_WRITE : USE_READ, call_site_at(code, 0));
    unset_note_access(&runs, is_store ? USE_WRITE : USE_READ, call_site_at(code, 0));
    if (is_store)
        attached_check_store(&runs, call_site_at(code, 0));
    window_note_own_access(&runs, is_store, call_site_at(code, 0));
}

static void lose(uintptr_t start, uintptr_t bytes, struct call_site loser, bool is_freed)
{
    struct byte_runs runs = {(int64_t)start, (int64_t)bytes, 1, (int64_t)bytes};
    claims_check_loss(&runs, loser, is_freed);
    attached_check_loss(&runs, loser, is_freed);
    window_note_loss(&runs, loser, is_freed);
}

#ifdef __x86_64__
static uintptr_t top_of_frame(uintptr_t frame_pointer, uintptr_t code)
{
    (void)code;
    return frame_pointer;
}
#else
/* Elsewhere the variables may lie above the frame pointer, as gcc has them on aarch64. How far they
 * reach is the same in every call, so the unwinder is asked once. */
struct frame_top {
    uintptr_t code, frame_pointer, height;
    bool is_next;
};

static _Unwind_Reason_Code measure_frame(struct _Unwind_Context *context, void *subject)
{
    struct frame_top *top = subject;
    if (top->is_next) {
        top->height = _Unwind_GetCFA(context) - top->frame_pointer;
        return _URC_END_OF_STACK;
    }
    top->is_next = _Unwind_GetIP(context) == top->code;
    return _URC_NO_REASON;
}

static uintptr_t top_of_frame(uintptr_t frame_pointer, uintptr_t code)
{
    static struct frame_top known[251]; /* facts of the code, the same for every rank */
    struct frame_top *top = &known[code % (sizeof known / sizeof *known)];
    if (top->code != code) {
        *top = (struct frame_top){code, frame_pointer, 0, false};
        _Unwind_Backtrace(measure_frame, top);
    }
    return frame_pointer + top->height;
}
#endif

HOOK void MPIX_Sim_leave_frame(const void *low, const void *frame_pointer, const void *code)
{
    if (is_watching() && low < frame_pointer)
        lose((uintptr_t)low,
             top_of_frame((uintptr_t)frame_pointer, (uintptr_t)code) - (uintptr_t)low,
             call_site_at(code, 0), false);
}

void touches_note_free(uintptr_t start, size_t bytes, struct call_site freer)
{
    if (bytes > 0 && this_thread()->sim.scheduled && threads_are_compared())
        thread_buffers_note_free(start, bytes, freer);
    if (bytes > 0 && is_watching())
        lose(start, bytes, freer, true);
}
