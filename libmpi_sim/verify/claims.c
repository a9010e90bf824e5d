/* The bytes that unfinished operations own, by their type maps, and who else touches them. */
#include "base/hash.h"
#include "base/single_threaded.h"
#include "libmpi_sim/verify/threads.h"
#include "model/cause.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Without instrumentation, a receive buffer is summed between this many later calls. */
    CALLS_BETWEEN_SUMS = 8,
};

static bool is_one_sided(const struct claim *claim)
{
    return claim->owners[1] != NULL;
}

static void report_misuse(const struct claim *claim, struct call_site misuser,
                          struct phrase message, struct phrase deed, struct phrase fix,
                          enum cause_id cause)
{
    if (!finding_is_first(hash_pair(misuser.word, claim->caller.word)))
        return;
    struct finding_record finding = finding_here(FINDING_BUFFER_IN_USE, SEVERITY_WARNING, message);
    finding.cause = cause;
    finding.place_count = 0;
    finding_add_place(&finding, process->host.rank, misuser, deed);
    finding_add_place(&finding, process->host.rank, claim->caller,
                      claim->use == USE_READ ? phrase("may still be reading it")
                                             : phrase("may still be filling it"));
    finding.why = is_one_sided(claim)
                      ? phrase("a one-sided call only starts its transfer, which may happen at any "
                               "time until the epoch is closed or flushed.")
                      : phrase("a nonblocking call only starts its operation, which may use the "
                               "buffer at any time until a wait or a successful test.");
    finding.fix = *fix.text ? fix
                  : is_one_sided(claim)
                      ? phrase("move this after the fence, unlock or flush, or use another buffer.")
                      : phrase("complete the request first with MPI_Wait, or use another buffer.");
    report(&finding);
}

static RARELY void report_touch(const struct claim *claim, enum use use, struct call_site toucher)
{
    const char *owner = function_name(claim->caller.function);
    if (toucher.function && use == USE_WRITE && claim->use == USE_WRITE)
        report_misuse(claim, toucher,
                      phrase("%s receives into memory that an unfinished %s also receives into",
                             function_name(toucher.function), owner),
                      phrase("receives into the buffer"), (struct phrase){""}, CAUSE_UNKNOWN);
    else if (use == USE_WRITE)
        report_misuse(claim, toucher, phrase("a buffer is written while %s still owns it", owner),
                      phrase("writes to the buffer"), (struct phrase){""}, CAUSE_UNKNOWN);
    else
        report_misuse(claim, toucher, phrase("a buffer is read before its %s has completed", owner),
                      phrase("reads the buffer"), (struct phrase){""}, CAUSE_UNKNOWN);
}

static struct phrase loss_fix(bool is_freed)
{
    if (is_freed && process->host.job->result.unchecked_parts & UNCHECKED_FORTRAN)
        return phrase("complete the operation first. If the call itself frees the buffer, Fortran "
                      "passed a temporary copy, as it does for a section with gaps: pass "
                      "contiguous memory, or use a derived datatype.");
    return phrase("complete the operation first, or give it memory that lasts longer.");
}

static _Unwind_Reason_Code find_callers_stack(struct _Unwind_Context *context, void *lowest)
{
    if (_Unwind_GetIP(context) != current_call->caller.return_address)
        return _URC_NO_REASON;
    *(uintptr_t *)lowest = _Unwind_GetCFA(context);
    return _URC_END_OF_STACK;
}

/* It lies on the main thread's stack, below the function that makes the current call. */
static bool has_ended(uintptr_t address)
{
    uintptr_t lowest = 0;
    if (!is_on_main_stack(address) || !is_on_main_stack((uintptr_t)&lowest))
        return false;
    _Unwind_Backtrace(find_callers_stack, &lowest);
    return address < lowest;
}

RARELY void report_changed_buffer(struct call_site owner, enum use use, uintptr_t address)
{
    const struct claim claim = {.use = use, .caller = owner};
    const char *name = function_name(owner.function);
    if (has_ended(address))
        report_misuse(&claim, current_call->caller,
                      phrase("a function returns while %s still owns one of its variables", name),
                      phrase("comes after that function has returned"), loss_fix(false),
                      CAUSE_VARIABLE_HAS_ENDED);
    else
        report_misuse(&claim, current_call->caller,
                      phrase("a buffer is written while %s still owns it", name),
                      phrase("finds that the buffer has changed"),
                      is_on_main_stack(address)
                          ? phrase("until the operation is complete, the variable must keep its "
                                   "value, and its function must not return.")
                          : phrase("leave the buffer alone until the operation is complete, or use "
                                   "another buffer."),
                      CAUSE_UNKNOWN);
}

static RARELY void report_overlapping_blocks(void)
{
    struct finding_record finding =
        finding_here(FINDING_INVALID_ARGUMENT, SEVERITY_WARNING,
                     phrase("in %s, two parts of the data are received into the same memory",
                            function_name(current_call->caller.function)));
    finding.why = phrase("MPI does not say which of the two is written last.");
    finding.fix = phrase("make each displacement at least the one before it plus that one's count, "
                         "and let no datatype's blocks overlap.");
    if (finding_is_new(finding.kind))
        report(&finding);
}

/* A claim that has been reported is not reported again for its changed checksum. */
void claims_check_touch(const struct byte_runs *runs, enum use use, struct call_site toucher)
{
    int64_t shared;
    const struct claim *reported = NULL;
    for (int i = 0; i < verifier()->claim_count; i++) {
        struct claim *claim = &verifier()->claims[i];
        if ((use == USE_READ && claim->use == USE_READ) ||
            !byte_runs_meet(&claim->runs, runs, &shared))
            continue;
        if (claim->owners[0] != current_call) {
            /* A loop may have left thousands of claims on one buffer. */
            if (!reported || reported->use != claim->use ||
                reported->caller.return_address != claim->caller.return_address)
                report_touch(reported = claim, use, toucher);
            claim->sums_left = use == USE_WRITE ? 0 : claim->sums_left;
        } else if (use == USE_WRITE && claim->use == USE_WRITE) {
            report_overlapping_blocks();
        }
    }
}

static void drop(struct claim *claim)
{
    if (claim->outlives_call)
        touches_cover(&claim->runs, claim->use == USE_WRITE, -1);
    *claim = verifier()->claims[--verifier()->claim_count];
}

void claims_check_loss(const struct byte_runs *runs, struct call_site loser, bool is_freed)
{
    int64_t shared;
    for (int i = verifier()->claim_count - 1; i >= 0; i--) {
        if (!byte_runs_meet(&verifier()->claims[i].runs, runs, &shared))
            continue;
        const char *owner = function_name(verifier()->claims[i].caller.function);
        report_misuse(
            &verifier()->claims[i], loser,
            is_freed ? phrase("a buffer is freed while %s still owns it", owner)
                     : phrase("a function returns while %s still owns one of its variables", owner),
            is_freed ? phrase("frees the buffer") : phrase("returns, which ends the variable"),
            loss_fix(is_freed), is_freed ? CAUSE_UNKNOWN : CAUSE_VARIABLE_HAS_ENDED);
        drop(&verifier()->claims[i]);
    }
}

struct claimant {
    struct walker walker;
    enum use use;
};

static void claim_runs(struct walker *walker, struct runs given)
{
    enum use use = ((struct claimant *)walker)->use;
    struct byte_runs runs =
        byte_runs_of((int64_t)given.address, given.bytes, given.count, given.stride);
    if (verifier()->claim_count == MOST_CLAIMS) {
        verify_note_unchecked(UNCHECKED_ACCESSES);
        return;
    }
    struct claim claim = {runs, use, current_call->caller, {current_call, NULL}, .sums_left = 0};
    thread_buffers_claim(&claim);
    claims_check_touch(&runs, use, current_call->caller);
    unset_note_access(&runs, use, current_call->caller);
    if (use == USE_READ) {
        window_note_own_access(&runs, false, current_call->caller);
        sent_addresses_note(&runs);
    } else if (given.count > 1 && labs(given.stride) < given.bytes) {
        report_overlapping_blocks();
    }
    verifier()->claims[verifier()->claim_count++] = claim;
}

void verify_claim(struct stream stream, MPI_Count bytes, enum use use)
{
    if (verifier() && bytes > 0)
        stream_walk(stream, bytes, &(struct claimant){{claim_runs, false, NULL}, use}.walker);
}

static bool is_repeat_of(const struct claim *claim, const struct claim *other)
{
    return claim->use == USE_READ && other->use == USE_READ &&
           memcmp(&claim->runs, &other->runs, sizeof claim->runs) == 0 &&
           claim->owners[0] == other->owners[0] && claim->owners[1] == other->owners[1];
}

void claims_hand_over(const void *owner, const void *other_owner)
{
    for (int i = verifier()->claim_count - 1; i >= 0; i--) {
        if (verifier()->claims[i].owners[0] != current_call)
            continue;
        verifier()->claims[i].owners[0] = owner;
        verifier()->claims[i].owners[1] = other_owner;
        if (i > 0 && is_repeat_of(&verifier()->claims[i], &verifier()->claims[i - 1]))
            drop(&verifier()->claims[i]);
    }
}

static void compare_sum(struct claim *claim)
{
    if (claim->sums_left == 0 || byte_runs_checksum(&claim->runs) == claim->checksum)
        return;
    claim->sums_left = 0;
    report_changed_buffer(claim->caller, claim->use, (uintptr_t)claim->runs.start);
}

static void end_claims(const void *owner, bool is_learnt)
{
    for (int i = verifier()->claim_count - 1; i >= 0; i--) {
        struct claim *claim = &verifier()->claims[i];
        if (claim->owners[0] != owner && claim->owners[1] != owner)
            continue;
        if (claim->use == USE_READ)
            compare_sum(claim);
        else
            window_note_own_access(&claim->runs, true, claim->caller);
        if (is_learnt)
            thread_buffers_claim_ends(claim);
        drop(claim);
    }
}

OUT_OF_LINE void claims_end(const void *owner)
{
    end_claims(owner, true);
}

OUT_OF_LINE void claims_lapse(const void *owner)
{
    end_claims(owner, false);
}

void claims_call_begins(void)
{
    for (int i = 0; i < verifier()->claim_count && !touches_are_seen(); i++) {
        struct claim *claim = &verifier()->claims[i];
        if (claim->use == USE_READ)
            continue;
        compare_sum(claim);
        claim->sums_left -= claim->sums_left > 0;
    }
}

void claims_call_ends(void)
{
    claims_end(current_call);
    for (int i = 0; i < verifier()->claim_count; i++) {
        struct claim *claim = &verifier()->claims[i];
        if (!claim->outlives_call) {
            touches_cover(&claim->runs, claim->use == USE_WRITE, 1);
            /* While another thread is in MPI, a message may land at any time. */
            bool is_alone = process->thread_level != MPI_THREAD_MULTIPLE ||
                            (process->host.interpreter && is_single_threaded());
            bool can_sum = claim->use == USE_READ || (!touches_are_seen() && is_alone);
            claim->sums_left = can_sum ? CALLS_BETWEEN_SUMS : 0;
        }
        if (claim->sums_left > 0 && (!claim->outlives_call || claim->use == USE_WRITE))
            claim->checksum = byte_runs_checksum(&claim->runs);
        claim->outlives_call = true;
    }
}
