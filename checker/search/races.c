/* Results that depends on the order of matches, and programs that do not repeat themselves. */
#include "checker/causes.h"
#include "checker/search/outputs.h"
#include "checker/search/state.h"
#include "checker/search/summary.h"
#include "tracer/python.h"

#include <string.h>

enum { MOST_LINES_CITED = 4 };

static void note_repetition(struct check *check, const struct execution *first,
                            const struct execution *again)
{
    bool were_cut_short = first->run.facts->stop == JOB_TIMED_OUT ||
                          again->run.facts->stop == JOB_TIMED_OUT || check->stop_signal ||
                          check->is_cut_short;
    check->is_unrepeatable |=
        !were_cut_short && (first->run.facts->result.digest != again->run.facts->result.digest ||
                            first->run.facts->stop != again->run.facts->stop);
}

/* A buffer that we cannot see into would make a log look as if it were printed at one go. */
static bool prints_at_once(const struct check *check)
{
    for (guint i = 0; i < check->job.programs->len; i++)
        if (executable_holds(program_at(&check->job, i)->executable, ".dynstr", "sync_with_stdio"))
            return false;
    return !(check->unchecked_parts & UNCHECKED_MEMORY) && !check->has_threads;
}

void races_take_baseline(struct check *check, const struct execution *first)
{
    check->baseline = check_execute(check, (struct plan){0});
    note_repetition(check, first, check->baseline);
    check->compares_outputs =
        check->baseline->results[RESULT_PRINTED] && check->baseline->run.facts->stop == JOB_RUNNING;
    check->compares_order = prints_at_once(check);
    if (!check->compares_outputs || check->seconds > check->budget / 4)
        return;
    struct execution *again = check_execute(check, (struct plan){.is_fresh = true});
    note_repetition(check, first, again);
    check->has_varying_output =
        again->results[RESULT_PRINTED] && again->run.facts->stop == JOB_RUNNING &&
        strcmp(again->results[RESULT_PRINTED], check->baseline->results[RESULT_PRINTED]) != 0;
    execution_free(again);
}

/* Polls, locks and which thread gets a piece of work may change the output too, but that is what
 * they are for. */
static bool differs_only_in_matches(const struct check *check, const struct execution *execution)
{
    if (execution->run.facts->result.thread_digest !=
        check->baseline->run.facts->result.thread_digest)
        return false;
    const GPtrArray *decisions = execution->run.facts->search_records[RECORD_DECISION];
    for (guint i = 0; i < decisions->len; i++) {
        const struct decision_record *decision = decisions->pdata[i];
        if (decision->option != decision->usual &&
            (decision->choice == CHOICE_POLL || decision->choice == CHOICE_ORDER ||
             decision->choice == CHOICE_THREAD_LOCK || decision->choice == CHOICE_THREAD_RECEIVE ||
             decision->option == OPTION_NOTHING))
            return false;
    }
    return true;
}

/* Only a second run with another clock can tell a timing from a result. Files that differ then in
 * more than numbers are no longer compared. Returns false if what it prints does. */
static bool find_timings(struct check *check, const struct execution *execution,
                         struct timings *timings)
{
    struct choices choices;
    if (!execution_choices(execution, &choices))
        return false;
    struct execution *skewed = check_execute(check, (struct plan){&choices, .skews_clock = true});
    for (int kind = 0; kind < RESULT_KINDS; kind++)
        check->has_varied[kind] |= !skewed->results[kind] || skewed->status != execution->status ||
                                   !timings_add(timings, kind, execution->results, skewed->results);
    execution_free(skewed);
    return !check->has_varied[RESULT_PRINTED];
}

static void cite_differing_matches(struct check *check, const struct execution *execution,
                                   struct finding *finding)
{
    const GPtrArray *before = check->baseline->run.facts->search_records[RECORD_DECISION],
                    *now = execution->run.facts->search_records[RECORD_DECISION];
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_int64_hash, g_int64_equal),
                          cited = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < before->len; i++)
        g_hash_table_insert(by_key, &((struct decision_record *)before->pdata[i])->key,
                            before->pdata[i]);
    for (guint i = 0; i < now->len && finding->places->len < MOST_LINES_CITED; i++) {
        const struct decision_record *decision = now->pdata[i],
                                     *earlier = g_hash_table_lookup(by_key, &decision->key);
        if (!earlier || earlier->option == decision->option ||
            earlier->choice != decision->choice ||
            (decision->choice != CHOICE_MATCH && decision->choice != CHOICE_COMPLETION &&
             decision->choice != CHOICE_THREAD_SEND))
            continue;
        uint32_t site = summary_site(
            check->summary, execution->trace,
            site_of_call(execution->resolver, decision->rank, decision->caller.return_address));
        if (g_hash_table_add(cited, GUINT_TO_POINTER(site)))
            add_detail(finding_add(finding, decision->rank, site,
                                   python_name_of_call(execution->run.facts, decision->rank,
                                                       decision->caller)),
                       decision->choice == CHOICE_MATCH
                           ? phrase("can match rank %d's message, or rank %d's",
                                    (int)earlier->option, (int)decision->option)
                       : decision->choice == CHOICE_THREAD_SEND
                           ? phrase("can come before or after another thread's send")
                           : phrase("can return the requests in another order"));
    }
}

/* How an execution's results differ from the baseline's. */
struct difference {
    enum { DIFFERENCE_NONE, DIFFERENCE_IN_LINES, DIFFERENCE_IN_ORDER, DIFFERENCE_IN_STATUS } way;
    enum result_kind kind;
    char *lines[2];
};

static void difference_clear(struct difference *difference)
{
    g_clear_pointer(&difference->lines[0], g_free);
    g_clear_pointer(&difference->lines[1], g_free);
}

static struct difference difference_of(const struct check *check, const struct execution *execution,
                                       const struct timings *timings)
{
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        struct output_text first = {check->baseline->results[kind], check->timings.of[kind]},
                           second = {execution->results[kind], timings->of[kind]};
        struct difference found = {DIFFERENCE_IN_LINES, kind, {NULL}};
        if (check->has_varied[kind])
            continue;
        if (outputs_differ(first, second, found.lines))
            return found;
        difference_clear(&found);
        found.way = DIFFERENCE_IN_ORDER;
        if (check->compares_order && outputs_are_reordered(first, second, found.lines))
            return found;
    }
    bool ends_differently = execution->status != check->baseline->status &&
                            !execution_has(check->baseline, FINDING_KIND_COUNT);
    return (struct difference){.way = ends_differently ? DIFFERENCE_IN_STATUS : DIFFERENCE_NONE};
}

/* Timings are usually where the baseline has them, which spares finding them again. */
bool races_suspect(const struct check *check, const struct execution *execution)
{
    if (!check->compares_outputs || check->is_unrepeatable || !execution->results[RESULT_PRINTED] ||
        execution->run.facts->stop != JOB_RUNNING || execution_has(execution, FINDING_KIND_COUNT) ||
        !differs_only_in_matches(check, execution))
        return false;
    struct difference difference = difference_of(check, execution, &check->timings);
    difference_clear(&difference);
    return difference.way != DIFFERENCE_NONE;
}

/* A binary file may hold padding, in which the order of messages leaves its traces. */
static bool binary_files_differ_without_padding(struct check *check,
                                                const struct execution *execution)
{
    struct choices choices;
    execution_choices(execution, &choices);
    struct execution *usual = check_execute(check, (struct plan){.fill.is_on = true}),
                     *other = check_execute(check, (struct plan){&choices, .fill.is_on = true});
    bool differ =
        !(check->unchecked_parts & UNCHECKED_MEMORY) &&
        g_strcmp0(usual->results[RESULT_BINARY_FILES], other->results[RESULT_BINARY_FILES]) != 0;
    execution_free(usual);
    execution_free(other);
    return differ;
}

static struct phrase headline_of(const struct difference *difference)
{
    if (difference->way == DIFFERENCE_IN_STATUS)
        return phrase("the program's exit status depends on the order in which messages arrive");
    if (difference->kind == RESULT_PRINTED)
        return phrase("what the program prints depends on the order in which messages arrive");
    return phrase(
        "what the program writes to the file %s depends on the order in which messages arrive",
        result_file_name(difference->lines[!*difference->lines[0]]).text);
}

/* How the baseline turns out, or with a `side` of 1 the other execution. */
static struct phrase outcome_of(const struct difference *difference, int side, const char *token,
                                int status)
{
    if (difference->way == DIFFERENCE_IN_STATUS)
        return phrase("--replay %s ends with status %d", token, status);
    struct phrase line = result_line(difference->kind, difference->lines[side]);
    if (difference->way == DIFFERENCE_IN_ORDER)
        line = phrase("%s before %s", line.text,
                      result_line(difference->kind, difference->lines[!side]).text);
    return difference->kind == RESULT_PRINTED ? phrase("--replay %s prints %s", token, line.text)
                                              : phrase("--replay %s writes %s", token, line.text);
}

static bool deviates_at_threads_send(const struct execution *execution)
{
    FOR_EACH_POINTER (const struct decision_record, decision,
                      execution->run.facts->search_records[RECORD_DECISION])
        if (decision->choice == CHOICE_THREAD_SEND && decision->option != decision->usual)
            return true;
    return false;
}

static void report_race(struct check *check, const struct execution *execution,
                        const struct difference *difference)
{
    struct finding *finding = trace_add_finding(check->summary, FINDING_RACE, SEVERITY_WARNING, 0,
                                                headline_of(difference).text);
    finding->replay = g_intern_string(execution_token(execution));
    cite_differing_matches(check, execution, finding);
    struct phrase usual = outcome_of(difference, 0, "r", check->baseline->status),
                  other = outcome_of(difference, 1, finding->replay, execution->status);
    if (deviates_at_threads_send(execution))
        explain(finding,
                phrase("what two threads send to one rank may arrive in either order: %s, but %s.",
                       usual.text, other.text),
                phrase("if the result should not vary, give each thread a tag or a communicator of "
                       "its own."));
    else
        explain(finding,
                phrase("MPI may deliver different ranks' messages in any order: %s, but %s.",
                       usual.text, other.text),
                phrase("if the result should not vary, receive from each rank by name, or "
                       "store each message by its status's MPI_SOURCE."));
    if (facts_are_of_python(execution->run.facts))
        finding_advise(finding, phrase_renaming(finding->fix, "MPI_SOURCE=Get_source();"));
    if (difference->way == DIFFERENCE_IN_ORDER)
        finding_blame(finding, CAUSE_KEPT_IN_ARRIVAL_ORDER);
    check->compares_outputs = false;
}

static void give_up_comparing(struct check *check)
{
    check->compares_outputs = false;
    check->unchecked_parts |= UNCHECKED_OUTPUT;
}

void races_compare(struct check *check, const struct execution *execution)
{
    if (!check->timings.of[RESULT_PRINTED] && races_suspect(check, execution) &&
        !find_timings(check, check->baseline, &check->timings))
        give_up_comparing(check);
    if (!races_suspect(check, execution))
        return;
    struct timings timings = {0};
    struct difference difference = {0};
    if (find_timings(check, execution, &timings))
        difference = difference_of(check, execution, &timings);
    else
        give_up_comparing(check);
    if (difference.kind == RESULT_BINARY_FILES &&
        !binary_files_differ_without_padding(check, execution))
        check->has_varied[RESULT_BINARY_FILES] = true;
    else if (difference.way != DIFFERENCE_NONE)
        report_race(check, execution, &difference);
    difference_clear(&difference);
    timings_clear(&timings);
}
