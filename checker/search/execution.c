#include "checker/search/execution.h"

#include <unistd.h>

#include "checker/checker.h"
#include "launcher/isolation.h"

static int compare_keys(const void *first, const void *second)
{
    uint64_t one = ((const struct recorded_decision *)first)->key,
             other = ((const struct recorded_decision *)second)->key;
    return (one > other) - (one < other);
}

/* Has the replay take the decisions of an earlier execution again, with as little buffering as they
 * need. Returns false if there is no room for all that they needed. */
static bool replay_follow(struct replay *replay, const struct facts *facts)
{
    const GPtrArray *decisions = facts->search_records[RECORD_DECISION],
                    *resolutions = facts->search_records[RECORD_RESOLUTION];
    uint32_t width = (uint32_t)clock_width(facts->first_size, facts->settings.thread_room);

    /* The first clock stays zero, for decisions that need nothing. */
    memset(replay->recorded_ticks, 0, width * sizeof *replay->recorded_ticks);
    replay->recorded_tick_count = width;
    for (guint i = 0; i < decisions->len; i++) {
        const struct decision_record *decision = decisions->pdata[i];
        replay->recorded[i] = (struct recorded_decision){decision->key, decision->option, 0};
    }
    guint fitting = MIN(resolutions->len, MOST_RECORDED_TICKS / width - 1);
    for (guint i = 0; i < fitting; i++) {
        const struct resolution_record *resolution = resolutions->pdata[i];
        replay->recorded[resolution->decision % MOST_DECISIONS].needs = replay->recorded_tick_count;
        memcpy(&replay->recorded_ticks[replay->recorded_tick_count], resolution->clock,
               width * sizeof *resolution->clock);
        replay->recorded_tick_count += width;
    }
    for (guint i = 0; i < decisions->len; i++)
        if (((const struct decision_record *)decisions->pdata[i])->choice != CHOICE_BUFFERING)
            replay->recorded[replay->recorded_count++] = replay->recorded[i];
    qsort(replay->recorded, replay->recorded_count, sizeof *replay->recorded, compare_keys);
    return fitting == resolutions->len;
}

static void forget_results(struct execution *self)
{
    for (int kind = 0; kind < RESULT_KINDS; kind++)
        g_clear_pointer(&self->results[kind], g_free);
}

int execution_launch(struct execution *self, const struct launch_request *job, struct plan plan,
                     struct phrase *problem)
{
    static struct replay replay; /* too large for the stack, or to be cleared each time */
    replay.choices = plan.choices ? *plan.choices : (struct choices){0};
    replay.skews_clock = plan.skews_clock;
    replay.fill = plan.fill;
    replay.recorded_count = replay.recorded_tick_count = 0;
    bool is_whole = !plan.earlier || replay_follow(&replay, plan.earlier);

    struct launch_request request = *job;
    request.replay = &replay;
    request.time_limit = plan.time_limit;
    request.settings.traced = plan.is_traced;
    request.settings.output_is_piped &= plan.is_shown;
    request.is_quiet = !plan.is_shown;
    request.fork_servers = plan.is_shown || plan.is_fresh ? NULL : job->fork_servers;
    self->run = run_new(&request);
    int job_file = failed(problem) || isolation_problem(job->isolation)
                       ? -1
                       : launch_locally(&request, &self->run, problem);
    self->run.facts->result.unchecked_parts |= is_whole ? 0 : UNCHECKED_DECISIONS;
    if (!plan.is_shown && !failed(problem))
        results_collect(job->isolation, self->run.facts, self->results);
    isolation_reset(job->isolation);
    self->is_abandoned = failed(problem) || isolation_problem(job->isolation);
    if (self->is_abandoned)
        forget_results(self);
    return job_file;
}

void execution_diagnose(struct execution *self, const struct launch_request *job,
                        GHashTable *sound_buffers)
{
    gint64 since_us = g_get_monotonic_time();
    self->run.facts->sound_buffers = sound_buffers;
    self->trace = diagnose(self->run.facts, program_name(program_at(job, 0)), false, &self->status,
                           &self->resolver);
    self->seconds =
        self->run.facts->seconds + (double)(g_get_monotonic_time() - since_us) / G_USEC_PER_SEC;
}

/* The program may have been misled, so nothing that it did is believed. */
static void forget_run(struct execution *self, const struct launch_request *job)
{
    static struct replay no_replay;
    int stop_signal = self->run.facts->stop_signal;
    run_clear(&self->run);
    self->run = run_new(job);
    self->run.facts->stop = JOB_INTERRUPTED;
    self->run.facts->stop_signal = stop_signal;
    self->run.facts->replay = &no_replay;
    self->trace = trace_new();
}

struct execution *execution_run(const struct launch_request *job, struct plan plan,
                                GHashTable *sound_buffers, struct phrase *problem)
{
    struct execution *self = g_new0(struct execution, 1);
    close(execution_launch(self, job, plan, problem));
    if (self->is_abandoned)
        forget_run(self, job);
    else
        execution_diagnose(self, job, sound_buffers);
    return self;
}

void execution_free(struct execution *self)
{
    if (!self)
        return;
    g_clear_pointer(&self->resolver, site_resolver_free);
    g_clear_pointer(&self->trace, trace_free);
    run_clear(&self->run);
    forget_results(self);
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

/* A send that nobody ever receives also hangs without a buffer, but that is not its fault. */
bool execution_is_unsafe(const struct execution *self)
{
    const struct operation_record *operation;
    for (int rank = 0; rank < self->run.facts->settings.size; rank++)
        FOR_EACH_RECORD (operation, self->run.facts, rank, RECORD_OPERATION)
            if (operation->kind == OPERATION_UNRECEIVED)
                return false;
    return self->run.facts->result.has_hung && !execution_has(self, FINDING_DEADLOCK) &&
           !execution_has(self, FINDING_COLLECTIVE_MISMATCH) &&
           !execution_has(self, FINDING_LIFECYCLE) && !execution_has(self, FINDING_BUFFER_OVERRUN);
}

bool execution_stops_itself(const struct execution *self)
{
    const struct finding *cause = trace_root_cause(self->trace);
    if (!cause)
        return self->status != 0 && self->run.facts->stop == JOB_RUNNING;
    for (int rank = 0; cause->kind == FINDING_LIFECYCLE && rank < self->run.facts->settings.size;
         rank++) {
        const struct position_record *end = facts_position(self->run.facts, rank, POSITION_EXITED);
        if (end && end->exit_status)
            return true;
    }
    return cause->kind == FINDING_ABORT;
}

bool execution_choices(const struct execution *self, struct choices *choices)
{
    const GPtrArray *decisions = self->run.facts->search_records[RECORD_DECISION];
    choices->stops_at_hang = self->run.facts->replay->choices.stops_at_hang;
    choices->count = 0;
    for (guint i = 0; i < decisions->len; i++) {
        const struct decision_record *decision = decisions->pdata[i];
        if (decision->option == decision->usual)
            continue;
        if (choices->count == MOST_DEVIATIONS)
            return false;
        choices->deviations[choices->count++] =
            (struct deviation){decision->number, decision->option};
    }
    return true;
}

const char *execution_token(const struct execution *self)
{
    struct choices choices;
    static char token[TOKEN_BYTES];
    if (!execution_choices(self, &choices))
        return NULL;
    token_write(&choices, self->run.facts->replay->fill, token);
    return token;
}
