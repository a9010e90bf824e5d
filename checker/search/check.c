/* The driver of a check. Read it from the end: `search` takes one list of choices after
 * another from the tree, and `explore` runs it, gives the tree its alternatives and the summary its
 * findings. */
#include "checker/search/state.h"

#include "checker/diagnosis.h"
#include "checker/search/comparison.h"
#include "checker/search/counts.h"
#include "checker/search/summary.h"
#include "checker/search/workers.h"
#include "launcher/fork_servers.h"
#include "launcher/isolation.h"
#include "tracer/python.h"

#define DEFAULT_BUDGET 10.0
#define ENDLESS_BUDGET 1e6
/* What a count still gets of an even share, when earlier ones have overrun theirs. */
#define LEAST_SHARE 0.25

/* With no budget given, a large search stops once it has found an error or has gone stale. */
#define LEAST_SECONDS 1.0
enum { LEAST_EXECUTIONS = 100, LARGE_SEARCH = 1000 };

/* Workers take a while to start, and each needs the program's memory once more. */
enum { LEAST_WAITING_FOR_WORKERS = 16, LEAST_EXECUTIONS_FOR_WORKERS = 8 };
#define LONGEST_MEAN_FOR_WORKERS_S 0.1

static void account_for(struct check *check, const struct execution *execution)
{
    const struct facts *facts = execution->run.facts;
    check->unchecked_parts |= facts->result.unchecked_parts |
                              (facts->events_were_dropped ? UNCHECKED_DECISIONS : 0) |
                              (execution->trace->is_incomplete ? UNCHECKED_ACCESSES : 0);
    check->is_cut_short |= facts->stop == JOB_TIMED_OUT || execution->is_abandoned;
    check->has_threads |= facts->has_threads;
    check->has_free_threads |= facts->has_free_threads;
    check->may_vary |= facts->may_vary || facts->settings.compute == COMPUTE_MEASURED;
    check->is_python |= facts_are_of_python(facts);
    if (facts->stop_signal)
        check->stop_signal = facts->stop_signal;
}

/* Executions that run side by side can disturb each other, through a socket or named shared memory.
 * So whatever might be reported is believed only of one that ran alone. */
static bool is_uneventful(const struct check *check, const struct execution *execution)
{
    const struct facts *facts = execution->run.facts;
    return (facts->stop == JOB_REPLAY_DIVERGED ||
            (facts->stop == JOB_RUNNING && execution->status == 0)) &&
           !execution_has(execution, FINDING_KIND_COUNT) && !facts->result.has_hung &&
           !facts->is_unrepeatable && !facts->stop_signal && !races_suspect(check, execution);
}

static void dismiss_workers(struct check *check)
{
    g_clear_pointer(&check->workers, workers_free);
    check->workers_rest_until = 2 * check->executions;
}

/* Where only the number of executions is limited, a busy machine must not change the result. */
double check_time_limit(const struct check *check)
{
    return check->first_time_limit == ENDLESS_BUDGET ? ENDLESS_BUDGET : 2 * check->seconds + 2;
}

struct execution *check_execute(struct check *check, struct plan plan)
{
    struct plan limited = plan;
    limited.time_limit = plan.time_limit > 0 ? plan.time_limit : check_time_limit(check);
    struct execution *execution =
        execution_run(&check->job, limited, check->sound_buffers, check->problem);
    check->seconds += execution->seconds;
    if (check->workers && !execution->is_abandoned && !is_uneventful(check, execution)) {
        dismiss_workers(check);
        if (!execution->run.facts->stop_signal) {
            execution_free(execution);
            return check_execute(check, plan);
        }
    }
    account_for(check, execution);
    return execution;
}

static bool has_signal_waiting(void)
{
    sigset_t waiting;
    return sigpending(&waiting) == 0 && !sigisemptyset(&waiting);
}

/* Once something is wrong, most executions would have to be repeated alone. Without confinement,
 * workers would share the real files. */
static void review_workers(struct check *check)
{
    bool may_help = check->baseline && check->job.fork_servers && !check->request->is_unconfined &&
                    !check->has_error && !check->status && !check->is_unrepeatable &&
                    !check->has_free_threads && !has_signal_waiting();
    if (!may_help)
        dismiss_workers(check);
    else if (!check->workers && check->job.settings.size <= MOST_FORK_SERVERS &&
             check->executions >= MAX(check->workers_rest_until, LEAST_EXECUTIONS_FOR_WORKERS) &&
             tree_progress(check->tree).waiting >= LEAST_WAITING_FOR_WORKERS &&
             check->seconds < LONGEST_MEAN_FOR_WORKERS_S * (double)check->executions) {
        check->workers = workers_new(&check->job);
        check->workers_rest_until = 2 * check->executions;
    }
}

/* Returns NULL if the execution has to be run alone. The workers have then been dismissed. */
static struct execution *take_from_workers(struct check *check, const struct choices *choices)
{
    gint64 since_us = g_get_monotonic_time();
    struct execution *execution =
        workers_fetch(check->workers, check->tree, choices, check->baseline);
    if (execution)
        execution_diagnose(execution, &check->job, check->sound_buffers);
    if (execution && is_uneventful(check, execution)) {
        account_for(check, execution);
    } else {
        dismiss_workers(check);
        g_clear_pointer(&execution, execution_free);
    }
    check->seconds += (double)(g_get_monotonic_time() - since_us) / G_USEC_PER_SEC;
    return execution;
}

static void report_finding(struct check *check, const struct execution *execution,
                           struct finding *finding)
{
    bool is_out_of_budget = finding->kind == FINDING_TIMEOUT &&
                            execution->run.facts->time_limit != check->job.time_limit;
    if (finding->kind == FINDING_INTERRUPTED || (is_out_of_budget && check->executions > 0))
        return;
    if (is_out_of_budget) {
        finding->severity = SEVERITY_NOTE;
        explain(finding,
                phrase("not even one execution ended within the budget, so only its "
                       "beginning was checked."),
                phrase("check with a smaller problem, or give a larger --budget."));
    }
    summary_add(check->summary, execution->trace, finding, execution_token(execution));
    if (finding->severity == SEVERITY_ERROR && !check->has_error)
        check->status = execution->status;
    check->has_error |= finding->severity == SEVERITY_ERROR;
}

/* The execution went on after its hang. Another that stops there shows who waited for whom. */
static void report_hang(struct check *check, const struct execution *execution)
{
    struct choices choices;
    if (!execution_choices(execution, &choices)) {
        check->unchecked_parts |= UNCHECKED_DECISIONS;
        return;
    }
    choices.stops_at_hang = true;
    struct execution *hung = check_execute(check, (struct plan){.choices = &choices});
    for (guint i = 0; i < execution->trace->findings->len; i++) {
        struct finding *earlier = execution->trace->findings->pdata[i];
        if (earlier->time_ns <= execution->run.facts->result.hang_ns)
            report_finding(check, execution, earlier);
    }
    for (guint i = 0; i < hung->trace->findings->len; i++) {
        struct finding *finding = hung->trace->findings->pdata[i];
        if (finding->kind == FINDING_UNSAFE)
            report_finding(check, hung, finding);
    }
    execution_free(hung);
}

static void report(struct check *check, const struct execution *execution)
{
    if (execution_is_unsafe(execution))
        report_hang(check, execution);
    for (guint i = 0; i < execution->trace->findings->len; i++)
        report_finding(check, execution, execution->trace->findings->pdata[i]);
    if (check->status || !execution->status || execution->run.facts->stop != JOB_RUNNING)
        return;
    check->status = execution->status;
    const char *token = execution_token(execution);
    if (check->executions > 0 && token)
        trace_add_finding(
            check->summary, FINDING_ABORT, SEVERITY_NOTE, 0,
            phrase("in another execution (--replay %s) the program ends with status %d", token,
                   execution->status)
                .text)
            ->replay = g_intern_string(token);
}

/* Buffering that served a deviation may have been more than it needed, and so may hide a hang. */
static void retry_with_least_buffering(struct check *check, const struct execution *execution)
{
    struct execution *again = check_execute(check, (struct plan){.earlier = execution->run.facts});
    if (again->run.facts->stop != JOB_REPLAY_DIVERGED)
        report(check, again);
    execution_free(again);
}

/* Whether to try no more, although some are left. */
static bool has_seen_enough(const struct check *check)
{
    const struct check_request *request = check->request;
    if (check->stop_signal || check->is_cut_short || check->seconds >= check->budget)
        return true;
    if (request->most_executions)
        return check->executions >= request->most_executions;
    if (request->budget > 0 || request->is_strict || check->seconds < LEAST_SECONDS)
        return false;
    struct tree_progress progress = tree_progress(check->tree);
    bool is_stale =
        check->executions >= LEAST_EXECUTIONS && progress.since_news >= check->executions / 2;
    return progress.estimate > LARGE_SEARCH && (is_stale || check->has_error);
}

static void explore(struct check *check, const struct choices *choices)
{
    bool is_first = check->executions == 0 && !check->is_cut_short;
    double time_limit = !is_first                   ? check->budget - check->seconds
                        : check->job.time_limit > 0 ? check->job.time_limit
                                                    : check->first_time_limit;
    review_workers(check);
    struct execution *execution = check->workers ? take_from_workers(check, choices) : NULL;
    if (!execution)
        execution = check_execute(
            check, (struct plan){choices, .time_limit = time_limit, .is_shown = is_first});
    const struct facts *facts = execution->run.facts;
    check->is_cut_short |= facts->stop == JOB_TIMED_OUT || facts->stop == JOB_INTERRUPTED;
    check->is_unrepeatable |=
        (!tree_learn(check->tree, facts) && !check->is_cut_short) || facts->is_unrepeatable;
    if (is_first) {
        check->summary->end_ns = execution->trace->end_ns;
        check->stops_itself = execution_stops_itself(execution);
    }
    report(check, execution);
    if (facts->stop != JOB_REPLAY_DIVERGED && !check->is_cut_short) {
        check->executions++;
        if (is_first && (tree_progress(check->tree).waiting > 0
                             ? !has_seen_enough(check)
                             : !check->has_error && check->seconds < check->budget / 4))
            races_take_baseline(check, execution);
        if (is_first)
            fills_compare(check, execution);
        if (facts->result.buffered_for_deviation)
            retry_with_least_buffering(check, execution);
        if (!is_first)
            races_compare(check, execution);
    }
    execution_free(execution);
}

static struct trace *trace_of_first_finding(struct check *check)
{
    const struct finding *first = trace_first_finding(check->summary);
    struct choices choices;
    struct plan plan = {&choices, .is_traced = true};
    token_read(first && first->replay ? first->replay : "r", &choices, &plan.fill);
    struct execution *execution = check_execute(check, plan);
    struct trace *trace = execution->is_abandoned ? NULL : g_steal_pointer(&execution->trace);
    execution_free(execution);
    return trace;
}

static int status_of(const struct check *check)
{
    const struct finding *cause = trace_root_cause(check->summary);
    bool has_warning = cause && cause->severity == SEVERITY_WARNING;
    if (check->stop_signal)
        return STATUS_SIGNALLED + check->stop_signal;
    if (check->summary->is_unchecked && !cause)
        return STATUS_TIMED_OUT;
    if (check->has_error &&
        (!check->status || (check->status == STATUS_TIMED_OUT && check->job.time_limit == 0)))
        return STATUS_ERROR_FOUND;
    return check->status ? check->status
           : check->request->is_strict && (has_warning || check->summary->is_incomplete)
               ? STATUS_ERROR_FOUND
               : 0;
}

/* They are taken during an execution, which lets the check clean up and report. */
static void hold_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static struct check_result search(struct check *check)
{
    const struct check_request *request = check->request;
    check->summary->size = check->job.settings.size;
    check->may_vary = request_prints_addresses(&check->job);
    for (struct choices choices; !has_seen_enough(check) && tree_next(check->tree, &choices);) {
        explore(check, &choices);
        request->show_progress(check->executions, tree_progress(check->tree).waiting,
                               check->seconds);
    }
    dismiss_workers(check);
    notes_add(check);
    summary_sort(check->summary);
    struct trace *trace = request->wants_trace ? trace_of_first_finding(check) : NULL;
    return (struct check_result){check->summary, trace, tree_progress(check->tree).waiting,
                                 status_of(check)};
}

/* What the usual execution prints, or NULL if it does not end well. The caller frees it. */
static char *usual_output(struct check *check, struct plan plan)
{
    struct execution *execution = check_execute(check, plan);
    char *output = execution->run.facts->stop == JOB_RUNNING
                       ? g_steal_pointer(&execution->results[RESULT_PRINTED])
                       : NULL;
    execution_free(execution);
    return output;
}

/* Results say nothing where there is a mistake, or the program has given up. */
static void keep_output(struct check *check, GArray *outputs)
{
    if (trace_root_cause(check->summary) || check->summary->is_unchecked || check->stops_itself ||
        check->stop_signal)
        return;
    struct count_output output = {check->job.settings.size,
                                  check->compares_outputs
                                      ? g_strdup(check->baseline->results[RESULT_PRINTED])
                                      : usual_output(check, (struct plan){0})};
    if (output.text)
        g_array_append_val(outputs, output);
    else
        check->summary->is_incomplete = true;
}

/* Checks the job as it is placed. `check` has only what all counts share. `outputs` may be NULL. */
static struct check_result check_placed(struct check *check, GArray *outputs)
{
    g_autoptr(GHashTable) sound_buffers = g_hash_table_new(NULL, NULL);
    struct fork_servers fork_servers = {0};
    struct check_result result = {0};
    if (failed(check->problem) || !fork_servers_open(&fork_servers, check->problem))
        return result;
    check->sound_buffers = sound_buffers;
    check->job.fork_servers = fork_servers_fit(check->job.settings.size, 1) ? &fork_servers : NULL;
    check->tree = tree_new();
    check->summary = trace_new();
    result = search(check);
    if (outputs)
        keep_output(check, outputs);
    tree_free(check->tree);
    fork_servers_dismiss(&fork_servers);
    check->job.fork_servers = NULL;
    check->sound_buffers = NULL;
    execution_free(check->baseline);
    timings_clear(&check->timings);
    return result;
}

static bool place(struct check *shared, int ranks)
{
    program_at(&shared->job, 0)->ranks = shared->job.settings.size = ranks;
    bool is_placed = request_place(&shared->job, shared->problem);
    shared->request->job->machine = shared->job.machine; /* the old one has been freed */
    return is_placed;
}

static char *run_skewed(int ranks, bool *is_skewed, void *context)
{
    struct check *shared = context;
    *is_skewed = true;
    g_autoptr(GHashTable) sound_buffers = g_hash_table_new(NULL, NULL);
    shared->sound_buffers = sound_buffers;
    char *output = !shared->stop_signal && place(shared, ranks)
                       ? usual_output(shared, (struct plan){.skews_clock = true})
                       : NULL;
    shared->sound_buffers = NULL;
    return output;
}

static struct check_result not_begun(int stop_signal)
{
    struct trace *summary = trace_new();
    summary->executions = 0;
    summary->is_incomplete = summary->is_unchecked = true;
    return (struct check_result){summary, .status = STATUS_SIGNALLED + stop_signal};
}

/* Few ranks have few executions, so they go first, and leave the rest of their share to others. */
static struct check_result check_counts(struct check *shared)
{
    const GArray *counts = shared->request->counts;
    g_autoptr(GArray) checks = ARRAY_OF(struct count_check), outputs = count_outputs_new();
    double spent = 0;
    for (guint i = 0; i < counts->len; i++) {
        struct count_check count = {.ranks = g_array_index(counts, int, i)};
        if (!shared->stop_signal && !failed(shared->problem) && place(shared, count.ranks)) {
            struct check check = *shared;
            check.budget = MAX((shared->budget - spent) / (counts->len - i),
                               LEAST_SHARE * shared->budget / counts->len);
            shared->request->show_count(count.ranks);
            count.result = check_placed(&check, outputs);
            count.stops_itself = check.stops_itself;
            shared->stop_signal = check.stop_signal;
            spent += check.seconds;
        }
        if (!count.result.summary)
            count.result = not_begun(shared->stop_signal);
        g_array_append_val(checks, count);
    }
    struct check_result result = counts_merge(checks, shared->request->is_strict);
    shared->seconds = spent;
    compare_results(result.summary, outputs, run_skewed, shared);
    summary_sort(result.summary);
    if (shared->stop_signal) {
        result.status = STATUS_SIGNALLED + shared->stop_signal;
        result.summary->is_incomplete = true;
    }
    return result;
}

static double budget_of(const struct check_request *request)
{
    double budget = request->budget > 0        ? request->budget
                    : request->most_executions ? ENDLESS_BUDGET
                                               : DEFAULT_BUDGET;
    return request->job->time_limit > 0 ? MIN(budget, request->job->time_limit) : budget;
}

bool check_program(const struct check_request *request, struct check_result *result,
                   struct phrase *problem)
{
    g_autoptr(GHashTable) unfollowed = g_hash_table_new(NULL, NULL),
                          copying = g_hash_table_new(NULL, NULL);
    struct check check = {request, .problem = problem,
                          .gaps = {.unfollowed = unfollowed, .copying = copying}};
    request->job->build.gaps = &check.gaps;
    bool is_built =
        request_is_possible(request->job, problem) && request_build(request->job, problem);
    check.job = *request->job;
    check.job.settings.traced = check.job.has_keeper = false;
    request->job->build.gaps = NULL;
    if (!is_built)
        return false;

    hold_signals();
    check.budget = check.first_time_limit = budget_of(request);
    check.job.isolation = isolation_new(!request->is_unconfined, problem);
    *result = request->counts ? check_counts(&check) : check_placed(&check, NULL);
    isolation_free(check.job.isolation);
    return !failed(problem);
}
