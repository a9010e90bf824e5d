/* The start of the checks in a rank, and what they do round each call. */
#include "libmpi_sim/verify/threads.h"

void verify_open(void)
{
    /* Not on the heap, whose contents tell whether a polling loop makes progress. */
    static struct verifier only_verifier;
    if (!process->device->explorer)
        return;
    process->verifier = &only_verifier;
    process->host.files = &files_observer;
    if (process->host.interpreter)
        fresh_open();
    process->host.threads = &threads_observer;
}

bool verify_is_on(void)
{
    return verifier() != NULL;
}

void verify_note_unchecked(enum unchecked_part part)
{
    if (verifier())
        process->host.job->result.unchecked_parts |= part;
}

void verify_initialized(void)
{
    if (!touches_are_seen() && !process->host.interpreter)
        verify_note_unchecked(UNCHECKED_MEMORY);
}

void verify_large_tag(const char *name, int tag)
{
    if (!verifier() || process->knows_largest_tag)
        return;
    process->knows_largest_tag = true; /* one note is enough */
    struct finding_record note = finding_here(
        FINDING_INVALID_ARGUMENT, SEVERITY_NOTE,
        phrase("a tag is over %d, which another library may refuse", LARGEST_PORTABLE_TAG));
    note.places[0].detail = phrase("%s is %d", name, tag);
    note.why = phrase(
        "MPI promises no larger tags than that, and the program has not asked how far they go.");
    note.fix = phrase("use smaller tags, or get the bound from MPI_Comm_get_attr with MPI_TAG_UB.");
    report(&note);
}

void verify_other_thread_calls(void)
{
    if (verifier())
        verifier()->has_other_callers = true;
}

/* With mpif.h no compiler has looked at the arguments, so the checker does. */
static void note_fortran_call(struct call_site caller)
{
    verify_note_unchecked(UNCHECKED_FORTRAN);
    struct fortran_call_record record = {process->host.rank, caller, process->device->now_ns()};
    if (key_set_add(&verifier()->buffers_seen, caller.word))
        process_record(RECORD_FORTRAN_CALL, &record, sizeof record);
}

static OUT_OF_LINE void begin(const struct call *call)
{
    if (call->is_from_fortran)
        note_fortran_call(call->caller);
    window_flush_own_accesses();
    files_call_begins(call);
    claims_call_begins();
    if (thread_checks())
        thread_calls_begin(call);
}

void verify_call_begins(const struct call *call)
{
    if (verifier() && call->holds_device)
        begin(call);
}

static OUT_OF_LINE void end(const struct call *call)
{
    /* A freed request owns its buffer until it has really ended, which a reply can prove. */
    struct request *request;
    TAILQ_FOREACH (request, &process->abandoned, link)
        if (request->verified && request_outstanding(request) == 0)
            verify_request_ends(request);
    if (call->holds_device)
        claims_call_ends();
    else
        claims_end(call);
    window_flush_own_accesses();
    if (thread_checks() && call->holds_device)
        thread_calls_end(call);
    this_thread()->buffer_note_count = 0;
}

void verify_call_ends(const struct call *call)
{
    if (verifier())
        end(call);
}
