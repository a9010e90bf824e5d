/* One execution of a check, and its findings. */
#include "checker/checker.h"
#include "checker/summary.h"
#include "cli/check/check.h"
#include "cli/check/rehearsal.h"
#include "cli/launch.h"

struct execution *execution_run(struct check *check, double time_limit, bool is_shown)
{
    struct options options = check->options;
    struct execution *self = g_new(struct execution, 1);
    g_autofree char *name = g_path_get_basename(program_at(&options, 0)->arguments[0]);
    self->memories = g_array_new(false, false, sizeof(struct job_memory));
    g_array_set_clear_func(self->memories, (GDestroyNotify)job_detach);
    self->facts = facts_new(&options.settings);
    self->facts->time_limit = options.time_limit =
        time_limit > 0 ? time_limit : 2 * check->seconds + 2;
    self->facts->sound_buffers = check->sound_buffers;
    options.settings.output_is_piped &= is_shown;
    options.understudies = is_shown ? NULL : &check->understudies;
    rehearsal_set_shown(options.rehearsal, is_shown);
    launch_locally(&options, self->facts, self->memories);

    gint64 judging_since_us = g_get_monotonic_time();
    self->output = is_shown ? NULL : rehearsal_output(options.rehearsal);
    self->trace = trace_begin(self->facts, name);
    self->resolver = site_resolver_new(self->facts, self->trace);
    trace_take_events(self->trace, self->facts, self->resolver);
    self->status = diagnose(self->facts, self->resolver, self->trace, false);
    check->seconds +=
        self->facts->seconds + (double)(g_get_monotonic_time() - judging_since_us) / G_USEC_PER_SEC;
    check->blind_spots |= self->facts->course->blind_spots |
                          (self->facts->events_were_dropped ? BLIND_TO_DECISIONS : 0);
    if (self->facts->stop_signal)
        check->stop_signal = self->facts->stop_signal;
    return self;
}

void execution_free(struct execution *self)
{
    if (!self)
        return;
    site_resolver_free(self->resolver);
    trace_free(self->trace);
    facts_free(self->facts);
    g_array_unref(self->memories);
    g_free(self->output);
    g_free(self);
}

bool execution_has(const struct execution *self, enum finding_kind kind)
{
    for (guint i = 0; i < self->trace->findings->len; i++) {
        const struct finding *finding = self->trace->findings->pdata[i];
        if (finding->severity == SEVERITY_ERROR &&
            (finding->kind == kind || kind == FINDING_KIND_COUNT))
            return true;
    }
    return false;
}

static const char *token_of(const struct execution *self)
{
    static struct route route;
    static char token[TOKEN_BYTES];
    route.stops_at_hang = self->facts->course->route.stops_at_hang;
    if (!route_taken(self->facts, &route))
        return NULL;
    route_to_token(&route, token);
    return token;
}

static void report_finding(struct check *check, const struct execution *self,
                           struct finding *finding)
{
    bool is_out_of_budget =
        finding->kind == FINDING_TIMEOUT && self->facts->time_limit != check->options.time_limit;
    if (finding->kind == FINDING_INTERRUPTED || (is_out_of_budget && check->executions > 0))
        return;
    if (is_out_of_budget) {
        finding->severity = SEVERITY_NOTE;
        finding_explain(finding,
                        phrase("not even one execution ended within the budget, so only its "
                               "beginning was checked.")
                            .text,
                        phrase("check with a smaller problem, or give a larger --budget.").text);
    }
    summary_add(check->summary, self->trace, finding, token_of(self));
    if (finding->severity == SEVERITY_ERROR && !check->has_error)
        check->status = self->status;
    check->has_error |= finding->severity == SEVERITY_ERROR;
}

/* A send that nobody ever receives also hangs without a buffer, but that is not its fault. */
static bool is_unsafe(const struct execution *self)
{
    const struct operation_record *operation;
    for (int rank = 0; rank < self->facts->settings.size; rank++)
        FOR_EACH_RECORD (operation, self->facts, rank, RECORD_OPERATION)
            if (operation->kind == OPERATION_UNRECEIVED)
                return false;
    return self->facts->course->has_hung && !execution_has(self, FINDING_DEADLOCK) &&
           !execution_has(self, FINDING_COLLECTIVE_MISMATCH) &&
           !execution_has(self, FINDING_LIFECYCLE) && !execution_has(self, FINDING_BUFFER_OVERRUN);
}

void execution_report(struct check *check, const struct execution *self)
{
    struct course *course = check->options.course;
    if (is_unsafe(self) && route_taken(self->facts, &course->route)) {
        course->route.stops_at_hang = true;
        struct execution *hung = execution_run(check, 0, false);
        course->route.stops_at_hang = false;
        const GPtrArray *findings = self->trace->findings;
        for (guint i = 0; i < findings->len; i++) {
            struct finding *earlier = findings->pdata[i];
            if (earlier->time_ns <= self->facts->course->hang_ns)
                report_finding(check, self, earlier);
        }
        for (guint i = 0; i < hung->trace->findings->len; i++) {
            struct finding *finding = hung->trace->findings->pdata[i];
            if (finding->kind == FINDING_UNSAFE)
                report_finding(check, hung, finding);
        }
        execution_free(hung);
    }
    for (guint i = 0; i < self->trace->findings->len; i++)
        report_finding(check, self, self->trace->findings->pdata[i]);
    if (check->status || !self->status || self->facts->stop != JOB_RUNNING)
        return;
    check->status = self->status;
    const char *token = token_of(self);
    if (check->executions > 0 && token)
        trace_add_finding(
            check->summary, FINDING_ABORT, SEVERITY_NOTE, 0,
            phrase("in another execution (--replay %s) the program ends with status %d", token,
                   self->status)
                .text)
            ->replay = g_intern_string(token);
}
