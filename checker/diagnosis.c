#include <string.h>

#include "checker/causes.h"
#include "checker/python.h"

static const struct {
    check_function *run;
    enum occasion occasion;
} checks[] = {
#define CHECK(...) {__VA_ARGS__},
#include "checker/checks.def"
#undef CHECK
};

struct place *diagnosis_add_call(struct diagnosis *diagnosis, struct finding *finding, int rank,
                                 struct call_site call)
{
    return finding_add(finding, rank, site_of_call(diagnosis->resolver, rank, call.return_address),
                       function_name(call.function));
}

void diagnosis_add_last_call(struct diagnosis *diagnosis, struct finding *finding, int rank)
{
    const struct rank_facts *facts = &diagnosis->facts->ranks[rank];
    struct place *place = diagnosis_add_call(diagnosis, finding, rank, facts->last_call);
    if (facts->last_call.function)
        add_detail(place, facts->in_call ? phrase("was in this call")
                                         : phrase("was somewhere after this call"));
}

struct finding *diagnosis_finding(struct diagnosis *diagnosis, enum finding_kind kind,
                                  enum severity severity, uint64_t time_ns, struct phrase message)
{
    FOR_EACH_POINTER (struct finding, finding, diagnosis->trace->findings) {
        if (finding->kind == kind && finding->severity == severity &&
            strcmp(finding->message, message.text) == 0) {
            finding->time_ns = MIN(finding->time_ns, time_ns);
            return finding;
        }
    }
    return trace_add_finding(diagnosis->trace, kind, severity, time_ns, message.text);
}

void diagnosis_add_once(struct diagnosis *diagnosis, struct finding *finding, int rank,
                        struct call_site call, struct phrase detail)
{
    uint32_t site = site_of_call(diagnosis->resolver, rank, call.return_address);
    FOR_EACH_POINTER (const struct place, place, finding->places)
        if (place->rank == rank && place->site == site &&
            (place->details->len == 0 || strcmp(place->details->pdata[0], detail.text) == 0))
            return;
    add_detail(diagnosis_add_call(diagnosis, finding, rank, call), detail);
}

static void adopt_recorded(struct diagnosis *diagnosis, const struct finding_record *record)
{
    struct finding *finding = diagnosis_finding(diagnosis, record->kind, record->severity,
                                                record->time_ns, record->message);
    explain(finding, record->why, record->fix);
    if (record->cause > CAUSE_UNKNOWN && record->cause < CAUSE_COUNT)
        finding_blame(finding, record->cause);
    for (int i = 0; i < MIN(record->place_count, MOST_PLACES); i++)
        diagnosis_add_once(diagnosis, finding, record->places[i].rank, record->places[i].caller,
                           record->places[i].detail);
    if (record->kind == FINDING_ABORT && diagnosis->program_status < 0)
        diagnosis->program_status = record->abort_code;
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *first = *(struct finding *const *)left,
                         *second = *(struct finding *const *)right;
    if (first->severity != second->severity)
        return (int)first->severity - (int)second->severity;
    return COMPARE(first->time_ns, second->time_ns);
}

/* The ranks' arguments and then their messages can show the same disagreement. */
static void drop_warnings_that_came_true(GPtrArray *findings)
{
    for (guint i = findings->len; i-- > 0;) {
        const struct finding *warning = findings->pdata[i];
        bool came_true = false;
        FOR_EACH_POINTER (const struct finding, error, findings)
            came_true |= warning->severity == SEVERITY_WARNING &&
                         error->severity == SEVERITY_ERROR &&
                         strcmp(error->message, warning->message) == 0;
        if (came_true)
            g_ptr_array_remove_index(findings, i);
    }
}

/* A spawned process has another number here than the one that it prints itself. */
static void introduce_spawned_ranks(const struct facts *facts, const struct finding *finding)
{
    FOR_EACH_POINTER (struct place, place, finding->places) {
        const struct rank_facts *rank = place->rank >= 0 && place->rank < facts->settings.size
                                            ? &facts->ranks[place->rank]
                                            : NULL;
        if (rank && rank->world_first > 0)
            add_detail(place, phrase("is rank %d in the world that rank %d spawned",
                                     place->rank - rank->world_first, rank->parent));
    }
}

const char *verdict_of(const struct trace *trace)
{
    const struct finding *cause = trace_root_cause(trace);
    return cause                 ? finding_kind_names[cause->kind]
           : trace->is_unchecked ? finding_kind_names[FINDING_UNCHECKED]
                                 : "ok";
}

static int status_of(const struct diagnosis *diagnosis, bool strict)
{
    const struct facts *facts = diagnosis->facts;
    const struct finding *cause = trace_root_cause(diagnosis->trace);
    if (facts->stop == JOB_TIMED_OUT)
        return STATUS_TIMED_OUT;
    if (facts->stop == JOB_INTERRUPTED)
        return STATUS_SIGNALLED + (facts->stop_signal ? facts->stop_signal : SIGINT);
    bool is_programs_choice =
        cause && (cause->kind == FINDING_ABORT || cause->kind == FINDING_LIFECYCLE);
    if (cause && cause->severity == SEVERITY_ERROR)
        return is_programs_choice && diagnosis->program_status >= 0 ? diagnosis->program_status
                                                                    : STATUS_ERROR_FOUND;
    for (int rank = 0; rank < facts->settings.size; rank++)
        if (facts->ranks[rank].exit_status)
            return facts->ranks[rank].exit_status;
    return facts->launcher_status ? facts->launcher_status
           : cause && strict      ? STATUS_ERROR_FOUND
                                  : 0;
}

/* Counts that differ between ranks are then the cause of the overrun, not its result. */
static bool is_mismatch_in_same_call(const struct finding *later, const struct finding *overrun)
{
    if (later->kind == FINDING_COLLECTIVE_MISMATCH && overrun->places->len > 0)
        FOR_EACH_POINTER (const struct place, place, later->places)
            if (place->site == ((const struct place *)overrun->places->pdata[0])->site)
                return true;
    return false;
}

/* Once memory has been overwritten or data misread, what follows proves nothing. */
static void drop_aftermath(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        const struct finding *cause = findings->pdata[i];
        bool overwrites =
            cause->kind == FINDING_BUFFER_OVERRUN && cause->severity == SEVERITY_ERROR;
        for (guint j = findings->len - 1; j > i && cause->severity == SEVERITY_ERROR; j--) {
            enum finding_kind kind = ((const struct finding *)findings->pdata[j])->kind;
            if ((overwrites && kind != FINDING_BUFFER_OVERRUN &&
                 !is_mismatch_in_same_call(findings->pdata[j], cause)) ||
                (cause->kind == FINDING_TYPE_MISMATCH && kind == FINDING_TRUNCATION))
                g_ptr_array_remove_index(findings, j);
        }
    }
}

static bool has_error(const GPtrArray *findings)
{
    FOR_EACH_POINTER (const struct finding, finding, findings)
        if (finding->severity == SEVERITY_ERROR)
            return true;
    return false;
}

static void run_checks(struct diagnosis *diagnosis, enum occasion occasion)
{
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        if (checks[i].occasion == occasion &&
            !(occasion == AFTER_CLEAN_END && has_error(diagnosis->trace->findings)))
            checks[i].run(diagnosis);
}

static void judge_strictly(struct diagnosis *diagnosis)
{
    GPtrArray *findings = diagnosis->trace->findings;
    run_checks(diagnosis, AFTER_CONTROLLED_RUN);
    FOR_EACH_POINTER (struct finding, finding, findings)
        if (finding->severity == SEVERITY_WARNING && finding->kind != FINDING_RACE)
            finding->severity = SEVERITY_ERROR;
    g_ptr_array_sort(findings, compare_findings);
    drop_aftermath(findings);
}

struct trace *diagnose(struct facts *facts, const char *program, bool strict, int *status,
                       struct site_resolver **resolver)
{
    g_autofree char *name = g_path_get_basename(program);
    struct trace *trace = trace_begin(facts, name);
    *resolver = site_resolver_new(facts, trace);
    trace_take_events(trace, facts, *resolver);
    g_autoptr(GHashTable) misfits = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct diagnosis diagnosis = {facts, *resolver, trace, -1, NULL, misfits};
    for (guint i = 0; i < facts->findings->len; i++)
        adopt_recorded(&diagnosis, facts->findings->pdata[i]);
    drop_warnings_that_came_true(trace->findings);
    run_checks(&diagnosis, AFTER_ANY_RUN);
    g_ptr_array_sort(trace->findings, compare_findings);
    if (facts->stop == JOB_RUNNING || facts->stop == JOB_FAILED)
        run_checks(&diagnosis, AFTER_CLEAN_END);
    else if (facts->stop != JOB_REPLAY_DIVERGED)
        run_checks(&diagnosis, AFTER_STOP);
    if (facts->replay)
        judge_strictly(&diagnosis);
    causes_recognise(&diagnosis);
    python_reword(&diagnosis);
    g_ptr_array_sort(trace->findings, compare_findings);
    for (guint i = 0; i < trace->findings->len; i++)
        introduce_spawned_ranks(facts, trace->findings->pdata[i]);
    *status = status_of(&diagnosis, strict);
    return trace;
}
