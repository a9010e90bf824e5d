/* Values that were never set. The usual execution is run with zeros in all fresh memory, and with a
 * pattern there. If the two differ and each repeats, halving the memory that gets the pattern leads
 * to one variable. */
#include "base/hash.h"
#include "checker/search/outputs.h"
#include "checker/search/state.h"
#include "checker/search/summary.h"
#include "checker/unset_values.h"

#include <math.h>

/* A program that reads something from outside may repeat itself by chance. */
enum { REPEATS_IF_IT_MAY_VARY = 4 };
/* An unset bound makes a loop all but endless. Virtual time shows that on any machine. */
enum { RUNAWAY_FACTOR = 100, LIMIT_GROWTH = 4 };
#define FIRST_LIMIT_S 0.05

/* An execution with one fill, and the numbers in it that change by themselves. */
struct trial {
    struct execution *execution;
    struct timings timings;
};

struct experiment {
    struct check *check;
    double time_limit;
    struct trial zeros, pattern;
    GHashTable *varying_operands;
    bool is_ignored[RESULT_KINDS];
    bool was_cut_short;
};

/* How the pattern shows. */
struct effect {
    struct phrase text; /* "" if it does not */
    const struct operand_record *operand;
    const struct finding *error;
};

static const struct finding *error_of(const struct execution *execution)
{
    FOR_EACH_POINTER (const struct finding, finding, execution->trace->findings)
        if (finding->severity == SEVERITY_ERROR && finding->kind != FINDING_UNINITIALIZED)
            return finding;
    return NULL;
}

static uint64_t virtual_time_of(const struct execution *execution)
{
    const struct facts *facts = execution->run.facts;
    uint64_t latest = 0;
    for (int rank = 0; rank < facts->settings.size; rank++)
        latest = MAX(latest, facts->ranks[rank].clock_ns);
    return latest;
}

static bool runs_away(const struct experiment *self, const struct execution *execution)
{
    const struct execution *zeros = self->zeros.execution;
    return zeros && execution->run.facts->stop == JOB_TIMED_OUT && !error_of(zeros) &&
           virtual_time_of(execution) / RUNAWAY_FACTOR > virtual_time_of(zeros);
}

/* A run with the pattern gets little time at first, so that one which runs away costs little. */
static struct execution *run_to_limit(struct experiment *self, struct plan plan)
{
    struct check *check = self->check;
    double limit = plan.fill.count ? FIRST_LIMIT_S + self->zeros.execution->seconds : INFINITY;
    for (;;) {
        limit *= LIMIT_GROWTH;
        plan.time_limit = MIN(limit, self->time_limit);
        struct execution *execution =
            execution_run(&check->job, plan, check->sound_buffers, check->problem);
        check->seconds += execution->seconds;
        if (execution->run.facts->stop != JOB_TIMED_OUT || limit >= self->time_limit ||
            runs_away(self, execution))
            return execution;
        execution_free(execution);
    }
}

/* NULL if it neither came to an end nor ran away. Nothing else that it shows is taken into account.
 */
static struct execution *run(struct experiment *self, struct plan plan)
{
    struct check *check = self->check;
    if (self->was_cut_short)
        return NULL;
    struct execution *execution = run_to_limit(self, plan);
    const struct facts *facts = execution->run.facts;
    check->stop_signal = facts->stop_signal ? facts->stop_signal : check->stop_signal;
    self->was_cut_short = !runs_away(self, execution) &&
                          (facts->stop == JOB_TIMED_OUT || facts->stop == JOB_INTERRUPTED ||
                           !execution->results[RESULT_PRINTED]);
    if (self->was_cut_short)
        g_clear_pointer(&execution, execution_free);
    return execution;
}

/* The status, were it not for the finding that a fill's own replay brings. */
static int own_status(const struct execution *execution)
{
    const struct facts *facts = execution->run.facts;
    for (int rank = 0; rank < facts->settings.size; rank++)
        if (facts->ranks[rank].exit_status)
            return facts->ranks[rank].exit_status;
    return 0;
}

/* By rank and by number within the rank. */
static GHashTable *operands_of(const struct execution *execution, GArray *keys)
{
    GHashTable *operands = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (struct operand_record, operand,
                      execution->run.facts->search_records[RECORD_OPERAND]) {
        guint number = number_under(counts, (guint64)operand->rank) + 1;
        uint64_t key = hash_pair((uint64_t)operand->rank, number);
        g_hash_table_insert(counts, AS_KEY(operand->rank), AS_KEY(number));
        g_hash_table_insert(operands, AS_KEY(key), operand);
        if (keys)
            g_array_append_val(keys, key);
    }
    return operands;
}

/* The first of `other` that differs and is not in the set. With `adds`, all such are put there. */
static const struct operand_record *differing_operand(const struct execution *one,
                                                      const struct execution *other,
                                                      GHashTable *varying, bool adds)
{
    g_autoptr(GArray) keys = ARRAY_OF(uint64_t);
    g_autoptr(GHashTable) before = operands_of(one, NULL), now = operands_of(other, keys);
    FOR_EACH_IN (const uint64_t, key, keys) {
        const struct operand_record *first = g_hash_table_lookup(before, AS_KEY(*key)),
                                    *second = g_hash_table_lookup(now, AS_KEY(*key));
        if (!first || first->caller.function != second->caller.function ||
            first->value == second->value || g_hash_table_contains(varying, AS_KEY(*key)))
            continue;
        if (!adds)
            return second;
        g_hash_table_add(varying, AS_KEY(*key));
    }
    return NULL;
}

static struct phrase effect_on(const struct experiment *self, const struct execution *other,
                               enum result_kind kind)
{
    g_auto(GStrv) lines = g_new0(char *, 3);
    if (self->is_ignored[kind] ||
        !outputs_differ((struct output_text){self->zeros.execution->results[kind],
                                             self->zeros.timings.of[kind]},
                        (struct output_text){other->results[kind], self->pattern.timings.of[kind]},
                        lines))
        return (struct phrase){""};
    if (kind != RESULT_PRINTED)
        return phrase("What the program writes to the file %s changes with it.",
                      result_file_name(lines[!*lines[0]]).text);
    return phrase("With zeros there the program prints %s, and with other bytes %s.",
                  result_line(kind, lines[0]).text, result_line(kind, lines[1]).text);
}

static struct effect effect_of(const struct experiment *self, const struct execution *other)
{
    const struct execution *zeros = self->zeros.execution;
    const struct finding *before = error_of(zeros), *now = error_of(other);
    struct effect effect = {.operand =
                                differing_operand(zeros, other, self->varying_operands, false)};
    if (runs_away(self, other))
        return (struct effect){.error = now,
                               .text =
                                   phrase("With zeros there the program ends well, and with other "
                                          "bytes it runs over %d times as long.",
                                          RUNAWAY_FACTOR)};
    if (before && now)
        return (struct effect){0};
    if (before || now) {
        effect.error = now;
        effect.text = now ? phrase("With zeros there the program ends well, and with other bytes "
                                   "this happens: %s.",
                                   now->message)
                          : phrase("With other bytes there the program ends well, and with zeros "
                                   "this happens: %s.",
                                   before->message);
        return effect;
    }
    for (int kind = 0; kind < RESULT_KINDS && !*effect.text.text; kind++)
        effect.text = effect_on(self, other, kind);
    if (*effect.text.text)
        return effect;
    if (own_status(zeros) != own_status(other))
        effect.text =
            phrase("With zeros there the program ends with status %d, and with other bytes %d.",
                   own_status(zeros), own_status(other));
    else if (effect.operand)
        effect.text = phrase("What %s is given changes with it.",
                             function_name(effect.operand->caller.function));
    else if (zeros->run.facts->result.digest != other->run.facts->result.digest)
        effect.text = phrase("The messages' lengths, tags or destinations change with it.");
    return effect;
}

static bool has_effect(const struct experiment *self, const struct execution *other)
{
    return other && *effect_of(self, other).text.text;
}

static bool take_equal_time(const struct facts *one, const struct facts *other)
{
    bool are_equal = one->settings.size == other->settings.size;
    for (int rank = 0; are_equal && rank < one->settings.size; rank++)
        are_equal = one->ranks[rank].clock_ns == other->ranks[rank].clock_ns;
    return are_equal;
}

/* Runs it again, and notes what changes by itself. Returns false if more than numbers do. */
static bool repeats(struct experiment *self, struct trial *trial, bool skews_clock)
{
    const struct execution *first = trial->execution;
    struct execution *again = run(self, (struct plan){.fill = first->run.facts->replay->fill,
                                                      .skews_clock = skews_clock,
                                                      .is_fresh = true});
    if (runs_away(self, first) || (again && runs_away(self, again))) {
        bool both_do = again && runs_away(self, first) && runs_away(self, again);
        execution_free(again);
        return both_do;
    }
    bool is_alike =
        again && !error_of(first) == !error_of(again) &&
        (error_of(first) ||
         (own_status(first) == own_status(again) &&
          first->run.facts->result.digest == again->run.facts->result.digest &&
          timings_add(&trial->timings, RESULT_PRINTED, first->results, again->results)));
    for (int kind = RESULT_TEXT_FILES; is_alike && kind < RESULT_KINDS; kind++)
        self->is_ignored[kind] |=
            !timings_add(&trial->timings, kind, first->results, again->results);
    if (is_alike)
        differing_operand(first, again, self->varying_operands, true);
    execution_free(again);
    return is_alike;
}

/* Unset memory that is merely looked at may still change how long the program takes. */
static bool is_confirmed(struct experiment *self)
{
    const struct facts *zeros = self->zeros.execution->run.facts,
                       *pattern = self->pattern.execution->run.facts;
    bool skews_clock = pattern->stop != JOB_TIMED_OUT && !take_equal_time(zeros, pattern);
    int count = self->check->may_vary || pattern->may_vary ? REPEATS_IF_IT_MAY_VARY : 1;
    for (int i = 0; i < count; i++)
        if (!repeats(self, &self->zeros, skews_clock) ||
            !repeats(self, &self->pattern, skews_clock) ||
            !has_effect(self, self->pattern.execution))
            return false;
    return true;
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Each once, ascending. */
static GArray *keys_of(const struct execution *execution)
{
    GArray *keys = ARRAY_OF(uint32_t);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH_POINTER (const struct fresh_record, fresh,
                      execution->run.facts->search_records[RECORD_FRESH])
        if (g_hash_table_add(seen, AS_KEY(fresh->key)))
            g_array_append_val(keys, fresh->key);
    g_array_sort(keys, compare_keys);
    return keys;
}

static struct execution *run_with_keys(struct experiment *self, const uint32_t *keys, guint count)
{
    return run(self, (struct plan){.fill = {true, keys[0], keys[count - 1] - keys[0] + 1}});
}

/* The execution in which only the culprit has the pattern, or NULL if no one variable is that. */
static struct execution *single_out(struct experiment *self)
{
    g_autoptr(GArray) all = keys_of(self->pattern.execution);
    const uint32_t *keys = (const uint32_t *)all->data;
    guint count = all->len;
    while (count > 1 && self->check->seconds < 2 * self->check->budget) {
        guint half = count / 2;
        struct execution *lower = run_with_keys(self, keys, half);
        bool is_in_lower = has_effect(self, lower);
        if (is_in_lower && half == 1)
            return lower;
        execution_free(lower);
        keys += is_in_lower ? 0 : half;
        count = is_in_lower ? half : count - half;
    }
    struct execution *last = count == 1 ? run_with_keys(self, keys, 1) : NULL;
    if (!has_effect(self, last))
        g_clear_pointer(&last, execution_free);
    return last;
}

static bool cites(const struct finding *finding, uint32_t site)
{
    FOR_EACH_POINTER (const struct place, place, finding->places)
        if (place->site == site)
            return true;
    return false;
}

/* The others only wait for the rank that runs away. */
static void cite_runaway(const struct execution *execution, struct finding *finding,
                         const struct finding *timeout)
{
    FOR_EACH_POINTER (const struct place, place, timeout->places) {
        if (place->rank < 0 ||
            execution->run.facts->ranks[place->rank].clock_ns != virtual_time_of(execution))
            continue;
        /* Without a read, the rank of the declaration was just the first that has one. */
        if (finding->places->len == 1)
            ((struct place *)finding->places->pdata[0])->rank = place->rank;
        add_detail(finding_add(finding, place->rank, place->site, place->call),
                   phrase("then stays here"));
        return;
    }
}

static void cite_effect(struct execution *execution, struct finding *finding, struct effect effect)
{
    const struct operand_record *operand = effect.operand;
    uint32_t site =
        operand ? site_of_call(execution->resolver, operand->rank, operand->caller.return_address)
                : 0;
    if (site && !cites(finding, site))
        add_detail(
            finding_add(finding, operand->rank, site, function_name(operand->caller.function)),
            phrase("is given a value that depends on it"));
    const struct place *failure =
        effect.error && effect.error->places->len > 0 ? effect.error->places->pdata[0] : NULL;
    if (failure && effect.error->kind == FINDING_TIMEOUT)
        cite_runaway(execution, finding, effect.error);
    else if (failure && failure->site && !cites(finding, failure->site))
        add_detail(finding_add(finding, failure->rank, failure->site, failure->call),
                   phrase("then fails here"));
}

static void report(struct experiment *self, struct execution *execution)
{
    struct check *check = self->check;
    struct effect effect = effect_of(self, execution);
    struct finding *finding = NULL;
    FOR_EACH_POINTER (struct finding, found, execution->trace->findings)
        finding = found->kind == FINDING_UNINITIALIZED ? found : finding;
    if (!finding) {
        finding = trace_add_finding(execution->trace, FINDING_UNINITIALIZED, SEVERITY_ERROR, 0,
                                    phrase("the program uses memory that was never set").text);
        explain(finding, phrase("until it is set, it holds whatever was in that memory before."),
                (struct phrase){""});
    }
    cite_effect(execution, finding, effect);
    g_autofree char *fix = g_strdup(finding->fix);
    finding_explain(finding, phrase("%s %s", finding->why, effect.text.text).text, fix);
    /* An error that zeros do not bring came from the memory's leftovers. */
    GPtrArray *findings = check->summary->findings;
    for (guint i = findings->len; i-- > 0 && !error_of(self->zeros.execution);)
        if (((const struct finding *)findings->pdata[i])->severity == SEVERITY_ERROR)
            g_ptr_array_remove_index(findings, i);
    summary_add(check->summary, execution->trace, finding, execution_token(execution));
    g_ptr_array_insert(findings, 0, g_ptr_array_steal_index(findings, findings->len - 1));
    check->status = STATUS_ERROR_FOUND;
    check->has_error = check->uses_unset_value = true;
    check->compares_outputs = false;
}

static bool holds_numbers(const struct execution *execution)
{
    struct diagnosis diagnosis = {execution->run.facts, execution->resolver,
                                  .trace = execution->trace};
    return unset_variable_of(&diagnosis).is_numeric;
}

static void investigate(struct experiment *self)
{
    self->zeros.execution = run(self, (struct plan){.fill = {true, 0, 0}});
    self->pattern.execution = run(self, (struct plan){.fill = {true, 0, FILL_KEYS}});
    if (!has_effect(self, self->pattern.execution) || !is_confirmed(self))
        return;
    /* A binary file may hold padding or the tail of a string, so it counts last, and only numbers.
     */
    bool ignores_binary_files = self->is_ignored[RESULT_BINARY_FILES];
    self->is_ignored[RESULT_BINARY_FILES] = true;
    bool needs_numbers = !has_effect(self, self->pattern.execution);
    self->is_ignored[RESULT_BINARY_FILES] = ignores_binary_files || !needs_numbers;
    struct execution *single = single_out(self);
    if (!needs_numbers || (single && holds_numbers(single)))
        report(self, single ? single : self->pattern.execution);
    execution_free(single);
    self->was_cut_short = false;
}

void fills_compare(struct check *check, const struct execution *first)
{
    if (check->unchecked_parts & UNCHECKED_MEMORY || check->has_free_threads || check->stop_signal)
        return;
    g_autoptr(GHashTable) varying_operands = g_hash_table_new(NULL, NULL);
    struct experiment self = {check, check_time_limit(check), .varying_operands = varying_operands,
                              .was_cut_short = check->seconds + 2 * first->seconds > check->budget};
    investigate(&self);
    if (self.was_cut_short && !check->stop_signal && !check->has_error)
        check->unchecked_parts |= UNCHECKED_UNSET;
    struct trial *trials[] = {&self.zeros, &self.pattern};
    for (size_t i = 0; i < G_N_ELEMENTS(trials); i++) {
        execution_free(trials[i]->execution);
        timings_clear(&trials[i]->timings);
    }
}
