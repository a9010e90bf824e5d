/* Ranks that died or left early, and what a finished run left undone. */
#include <string.h>

#include "base/resource_limits.h"
#include "base/units.h"
#include "checker/diagnosis.h"
#include "checker/statements.h"
#include "model/finding_messages.h"

enum { NULL_PAGE_BYTES = 4096 };

/* glibc has sigabbrev_np only from 2.32 on. */
static const char *signal_name(int number)
{
#define NAME(name) [SIG##name] = #name
    static const char *const names[] = {
        NAME(HUP),  NAME(INT),   NAME(QUIT), NAME(TRAP),   NAME(KILL), NAME(USR1), NAME(USR2),
        NAME(PIPE), NAME(ALRM),  NAME(TERM), NAME(STKFLT), NAME(CHLD), NAME(CONT), NAME(STOP),
        NAME(TSTP), NAME(TTIN),  NAME(TTOU), NAME(URG),    NAME(XCPU), NAME(XFSZ), NAME(VTALRM),
        NAME(PROF), NAME(WINCH), NAME(POLL), NAME(PWR),    NAME(SYS)};
#undef NAME
    return (size_t)number < G_N_ELEMENTS(names) && names[number] ? names[number] : "RT";
}

static struct phrase signal_phrase(int number)
{
    static const char *const familiar[NSIG] = {[SIGSEGV] = N_("a segmentation fault (SIGSEGV)"),
                                               [SIGBUS] = N_("a bus error (SIGBUS)"),
                                               [SIGFPE] = N_("an arithmetic error (SIGFPE)"),
                                               [SIGILL] = N_("an illegal instruction (SIGILL)"),
                                               [SIGABRT] = N_("a call to abort (SIGABRT)")};
    return phrase(familiar[number] ? familiar[number] : N_("signal %d (SIG%s)"), number,
                  signal_name(number));
}

static void explain_crash(struct finding *finding, const struct position_record *crash,
                          bool is_fortran)
{
    struct phrase why = phrase("the system ends a process on this signal."), fix = {""};
    if (crash->near_stack_end) {
        why = phrase("the stack ran out.");
        fix = is_fortran
                  ? phrase("make large arrays allocatable, and check that recursion ends.")
                  : phrase("allocate large arrays with malloc or make them static, and check that "
                           "recursion ends.");
    } else if (crash->has_fault_address && crash->fault_address < NULL_PAGE_BYTES) {
        why = resource_limit(RLIMIT_AS) == UINT64_MAX || is_fortran
                  ? phrase("it used a null pointer.")
                  : limited_by(phrase("it used a null pointer, which malloc also returns when it "
                                      "has no more memory"),
                               RLIMIT_AS);
        fix = phrase(
            "check that this rank allocated the memory: each rank has variables of its own.");
    } else if (crash->signal == SIGSEGV && crash->in_call) {
        why = phrase("an argument of %s leads to memory that the rank may not use.",
                     function_name(crash->call.function));
        fix = phrase("check each pointer, and that each buffer is as long as its count says; a "
                     "string constant cannot be received into.");
    } else if (crash->signal == SIGSEGV) {
        why = phrase("it touched memory that it may not use.");
    } else if (crash->signal == SIGFPE) {
        why = phrase("this usually comes from dividing an integer by zero.");
    } else if (crash->signal == SIGABRT) {
        why = phrase("a failed assert, an uncaught exception, a sanitizer's report, or the C "
                     "library finding its heap damaged ends a program this way.");
    }
    if (!*finding->why)
        explain(finding, why, fix);
}

static void explain_killing(struct finding *finding, int number)
{
    struct phrase why = phrase("the system ends a process on this signal.");
    if (number == SIGXFSZ)
        why = limited_by(phrase("it wrote a larger file than is allowed"), RLIMIT_FSIZE);
    else if (number == SIGXCPU || (number == SIGKILL && resource_limit(RLIMIT_CPU) != UINT64_MAX))
        why = limited_by(phrase("it may have used all the processor time that is allowed"),
                         RLIMIT_CPU);
    else if (number == SIGKILL)
        why = phrase("somebody killed it, or the system ran out of memory.");
    explain(finding, why, (struct phrase){""});
}

/* Where the rank's own code was, or else the nearest thing that is known. */
static void add_position(struct diagnosis *diagnosis, struct finding *finding, int rank,
                         const struct position_record *position)
{
    uint32_t site = position ? site_of_position(diagnosis->resolver, position) : 0;
    if (position && position->in_call)
        diagnosis_add_call(diagnosis, finding, rank, position->call);
    else if (site)
        finding_add(finding, rank, site, "");
    else
        diagnosis_add_last_call(diagnosis, finding, rank);
}

static struct phrase ranks_of(const struct finding *finding)
{
    g_autofree int *ranks = g_new(int, finding->places->len);
    for (guint i = 0; i < finding->places->len; i++)
        ranks[i] = ((struct place *)finding->places->pdata[i])->rank;
    return named_ranks_phrase(ranks, finding->places->len);
}

/* PMIx's own thread can crash while another launcher takes a failed job apart. */
static bool is_aftermath(struct diagnosis *diagnosis, const struct position_record *crash)
{
    return diagnosis->facts->launcher_status && crash && crash->thread != 0 && !crash->in_call &&
           !site_of_position(diagnosis->resolver, crash);
}

void diagnose_crashes(struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    struct finding *by_signal[NSIG] = {0};
    for (int rank = 0; rank < facts->settings.size; rank++) {
        const struct position_record *crash = facts_position(facts, rank, POSITION_CRASHED);
        int number = crash ? crash->signal : facts->ranks[rank].killed_by;
        if (number <= 0 || number >= NSIG || is_aftermath(diagnosis, crash))
            continue;
        if (!by_signal[number])
            by_signal[number] =
                trace_add_finding(diagnosis->trace, FINDING_CRASH, SEVERITY_ERROR, AT_THE_END, "");
        struct finding *finding = by_signal[number];
        finding->time_ns =
            MIN(finding->time_ns, crash ? crash->time_ns : facts->ranks[rank].clock_ns);
        add_position(diagnosis, finding, rank, crash);
        if (crash)
            explain_crash(
                finding, crash,
                site_is_in_fortran(diagnosis->trace, site_of_position(diagnosis->resolver, crash)));
        else
            explain_killing(finding, number);
    }
    for (int number = 0; number < NSIG; number++)
        if (by_signal[number])
            reword(by_signal[number], phrase("%s died of %s", ranks_of(by_signal[number]).text,
                                             signal_phrase(number).text));
}

/* Another launcher ended the job, for a reason that no rank wrote down. */
void diagnose_lost_ranks(struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    struct finding *finding = NULL;
    for (int rank = 0; rank < facts->settings.size && facts->launcher_status; rank++) {
        if (facts->ranks[rank].phase == RANK_FINALIZED ||
            facts_position(facts, rank, POSITION_EXITED))
            continue;
        finding = finding ? finding
                          : trace_add_finding(diagnosis->trace, FINDING_CRASH, SEVERITY_ERROR,
                                              AT_THE_END, "");
        diagnosis_add_last_call(diagnosis, finding, rank);
    }
    if (!finding)
        return;
    reword(finding, phrase("the launcher ended with status %d before %s had finished",
                           facts->launcher_status, ranks_of(finding).text));
    explain(finding, phrase("no rank recorded a reason; the launcher may have printed one above."),
            (struct phrase){""});
}

static void report_exits(struct diagnosis *diagnosis, enum rank_phase phase)
{
    const struct facts *facts = diagnosis->facts;
    struct finding *finding = NULL;
    int status = 0;
    bool is_in_session = false;
    for (int rank = 0; rank < facts->settings.size; rank++) {
        const struct position_record *exit = facts_position(facts, rank, POSITION_EXITED);
        const struct position_record *crash = facts_position(facts, rank, POSITION_CRASHED);
        const struct rank_facts *known = &facts->ranks[rank];
        if (MAX(known->phase, RANK_LOADED) != phase || (!exit && !known->left_by_itself) ||
            (crash && !is_aftermath(diagnosis, crash)))
            continue;
        int own_status = exit ? exit->exit_status : known->exit_status;
        if (finding && own_status != status && status)
            continue;
        if (!finding || own_status != status) {
            if (finding)
                g_ptr_array_set_size(finding->places, 0);
            finding = finding ? finding
                              : trace_add_finding(diagnosis->trace, FINDING_LIFECYCLE,
                                                  SEVERITY_WARNING, 0, "");
            finding->time_ns = exit ? exit->time_ns : known->clock_ns;
        }
        status = own_status;
        is_in_session = exit && exit->is_in_session;
        add_position(diagnosis, finding, rank, exit);
    }
    if (!finding)
        return;
    if (phase == RANK_INITIALIZED && !is_in_session)
        diagnosis->unfinalized = finding;
    struct phrase ranks = ranks_of(finding);
    reword(finding, phase == RANK_LOADED
                        ? phrase("%s ended with status %d before MPI_Init, which others called",
                                 ranks.text, status)
                    : status ? phrase("%s ended with status %d, without calling MPI_Finalize",
                                      ranks.text, status)
                             : phrase("%s ended without calling MPI_Finalize", ranks.text));
    if (status || facts->stop == JOB_DEADLOCKED || facts->stop == JOB_POLLS_IN_VAIN ||
        facts->stop == JOB_FAILED || facts->launcher_status)
        finding->severity = SEVERITY_ERROR;
    explain(
        finding,
        phrase("every rank must call MPI_Init and MPI_Finalize; launchers treat one that leaves "
               "without as failed."),
        phrase("reach MPI_Finalize on every path, or call MPI_Abort to end all ranks after an "
               "error."));
    if (is_in_session) {
        reword(finding, phrase("%s ended with a session still open", ranks.text));
        explain(finding, phrase("launchers treat a rank that leaves MPI unfinished as failed."),
                phrase("call MPI_Session_finalize for each session, on every path."));
    }
    if (status && diagnosis->program_status < 0)
        diagnosis->program_status = status;
}

void diagnose_early_exits(struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    report_exits(diagnosis, RANK_INITIALIZED);
    for (int rank = 0; rank < facts->settings.size; rank++) {
        if (facts->ranks[rank].last_call.function &&
            facts->ranks[rank].phase >= (facts->settings.real ? RANK_LOADED : RANK_INITIALIZED)) {
            report_exits(diagnosis, RANK_LOADED);
            return;
        }
    }
}

/* A real message does not say where it was sent, but the sender knows its last collective call. */
static struct call_site caller_of(const struct facts *facts,
                                  const struct operation_record *operation)
{
    const struct communicator_record *comm;
    struct envelope envelope = operation->envelope;
    if (operation->caller.function)
        return operation->caller;
    FOR_EACH_RECORD (comm, facts, operation->rank, RECORD_COMMUNICATOR)
        if (envelope_is_collective(envelope) && comm->context + 1 == envelope.context &&
            comm->collectives_started - 1 == (uint64_t)envelope.tag >> TAG_SEQUENCE_SHIFT)
            return comm->last_collective;
    return operation->caller;
}

static void report_leftover(struct diagnosis *diagnosis, const struct operation_record *operation)
{
    struct finding *finding;
    struct phrase detail = {""}, likewise = {""};
    if (operation->kind == OPERATION_UNWAITED) {
        finding = diagnosis_finding(
            diagnosis, FINDING_LEAK, SEVERITY_WARNING, AT_THE_END - 1,
            phrase(MESSAGE_NEVER_COMPLETED, function_name(operation->caller.function)));
        explain(finding,
                phrase("until a wait or a test says so, the operation may not have "
                       "happened, and its buffer is not the program's to use."),
                phrase("keep every request, and complete it with MPI_Wait or MPI_Waitall "
                       "before MPI_Finalize."));
    } else if (envelope_is_collective(operation->envelope)) {
        finding = diagnosis_finding(diagnosis, FINDING_COLLECTIVE_MISMATCH, SEVERITY_WARNING,
                                    AT_THE_END - 1,
                                    phrase("a collective call is not matched on every rank"));
        explain(finding,
                phrase("a rank that only sends may return from a collective call at once, "
                       "but with more data or another library it would wait for ever."),
                phrase("let every rank make the same collective calls in the same order."));
        detail = phrase("sends data that rank %d never takes", operation->peer);
        likewise = phrase("each sends data that is never taken");
    } else {
        finding = diagnosis_finding(diagnosis, FINDING_LEAK, SEVERITY_WARNING, AT_THE_END,
                                    phrase("a message is sent but never received"));
        explain(
            finding,
            phrase("the send returned without its receive, so nothing stopped the run; a send that "
                   "waits would never end."),
            phrase("add the missing receive, or correct the send's destination and tag."));
        detail = phrase("sends %s with tag %d to rank %d", size_phrase(operation->bytes).text,
                        operation->envelope.tag, operation->peer);
        likewise = phrase("each sends a message that is never received");
    }
    struct call_site caller = caller_of(diagnosis->facts, operation);
    uint32_t site = site_of_call(diagnosis->resolver, operation->rank, caller.return_address);
    const struct place *last =
        finding->places->len ? finding->places->pdata[finding->places->len - 1] : NULL;
    if (last && last->rank == operation->rank && last->site == site &&
        (!last->details->len || strcmp(last->details->pdata[0], detail.text) == 0))
        return;
    struct place *place = diagnosis_add_call(diagnosis, finding, operation->rank, caller);
    add_detail(place, detail);
    place_set_likewise(place, likewise.text);
}

void diagnose_leftovers(struct diagnosis *diagnosis)
{
    const struct operation_record *operation;
    for (int rank = 0; rank < diagnosis->facts->settings.size; rank++)
        FOR_EACH_RECORD (operation, diagnosis->facts, rank, RECORD_OPERATION)
            if (operation->kind == OPERATION_UNWAITED || operation->kind == OPERATION_UNRECEIVED)
                report_leftover(diagnosis, operation);
}
