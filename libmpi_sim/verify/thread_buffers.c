/* Memory that MPI uses in one thread, and that another uses with nothing to order the two. */
#include "libmpi_sim/verify/threads.h"

#include "base/hash.h"

static struct phrase use_phrase(int thread, struct call_site caller, enum use use)
{
    if (caller.function)
        return use == USE_READ ? phrase("thread %d has MPI read the buffer", thread)
                               : phrase("thread %d has MPI fill the buffer", thread);
    return use == USE_READ ? phrase("thread %d reads the buffer", thread)
                           : phrase("thread %d writes to the buffer", thread);
}

static struct phrase headline(struct call_site mpis, enum use mpis_use, struct call_site other,
                              enum use others_use)
{
    const char *name = function_name(mpis.function);
    if (other.function)
        return phrase("%s and %s use the same memory in two threads, in no fixed order", name,
                      function_name(other.function));
    if (mpis_use == USE_READ)
        return phrase("%s may read a buffer while another thread writes to it", name);
    return others_use == USE_READ
               ? phrase("a thread may read a buffer while %s fills it in another thread", name)
               : phrase("a thread may write to a buffer while %s fills it in another thread", name);
}

/* The keys are those of claims.c, which may have said the same. */
static void report_conflict(struct call_site caller, enum use use, struct shadow_conflict other)
{
    struct call_site rival = other.deed.caller;
    bool is_new = finding_is_first(hash_pair(caller.word, rival.word));
    if (!(finding_is_first(hash_pair(rival.word, caller.word)) || rival.word == caller.word) ||
        !is_new)
        return;
    struct finding_record finding =
        finding_of_threads(FINDING_BUFFER_IN_USE,
                           caller.function ? headline(caller, use, rival, other.use)
                                           : headline(rival, other.use, caller, use),
                           caller, other.deed);
    finding.places[0].detail = use_phrase(thread_number(), caller, use);
    finding.places[1].detail = use_phrase(other.deed.thread, rival, other.use);
    finding.fix =
        phrase("put a barrier or a join between the two, after the operation is complete, "
               "or give each thread a buffer of its own.");
    report(&finding);
}

OUT_OF_LINE void thread_buffers_note_touch(const void *address, size_t bytes, enum use use,
                                           struct call_site toucher)
{
    struct shadow_conflict other;
    /* A user's reduction works on the buffers of the call that it runs in. */
    if (!current_call && shadow_touch((uintptr_t)address, bytes, use, toucher, &other))
        report_conflict(toucher, use, other);
}

void thread_buffers_note_free(uintptr_t start, size_t bytes, struct call_site freer)
{
    struct shadow_conflict other;
    struct byte_runs runs = {(int64_t)start, (int64_t)bytes, 1, (int64_t)bytes};
    if (current_call || !shadow_check(&runs, USE_WRITE, freer, &other) ||
        !finding_is_first(hash_pair(freer.word, other.deed.caller.word)))
        return;
    struct finding_record finding =
        finding_of_threads(FINDING_BUFFER_IN_USE,
                           phrase("a thread may free a buffer while %s uses it in another thread",
                                  function_name(other.deed.caller.function)),
                           freer, other.deed);
    finding.fix = phrase("free it after a barrier of the threads, or after they have been joined.");
    report(&finding);
}

void thread_buffers_forget(uintptr_t start, size_t bytes)
{
    shadow_forget(start, bytes);
    shadow_forget(shadow_address(FOR_REQUEST_VARIABLE, start), bytes);
}

/* What runs in the background does so in whichever thread happens to be in MPI. */
static bool is_threads_own(void)
{
    return threads_are_compared() && !process->advancing_background;
}

void thread_buffers_claim(const struct claim *claim)
{
    struct shadow_conflict other;
    if (!is_threads_own() || !claim->caller.function)
        return;
    if (shadow_check(&claim->runs, claim->use, claim->caller, &other))
        report_conflict(claim->caller, claim->use, other);
    shadow_record(&claim->runs, claim->use, deed_here(claim->caller));
}

/* An answer to a blocking send proves that its buffer has been read, even before the call returns.
 * The message has the thread's present tick. */
void thread_buffers_claim_ends(const struct claim *claim)
{
    if (!is_threads_own() || !claim->caller.function)
        return;
    struct deed deed = deed_here(claim->caller);
    deed.epoch -= claim->use == USE_READ && !claim->outlives_call;
    shadow_record(&claim->runs, claim->use, deed);
}
