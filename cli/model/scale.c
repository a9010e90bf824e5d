/* `mpisim scale`: one program on more and more ranks, and what Amdahl's or Gustafson's law makes of
 * it. */
#include <math.h>
#include <unistd.h>

#include "checker/search/comparison.h"
#include "cli/commands/commands.h"
#include "cli/commands/run.h"
#include "cli/model/factor_table.h"
#include "launcher/apart.h"
#include "model/tools/scaling_laws.h"

enum { REAL_RUNS = 3 };

static int compare_doubles(const void *first, const void *second)
{
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

/* What every run of the program shares. */
struct experiment {
    struct run_options *options;
    off_t input_start;
    double longest;  /* of the runs so far, in wall-clock seconds */
    GArray *repeats; /* the outputs of second runs, in real mode */
};

struct timed_run {
    double seconds;
    struct factors factors; /* zeros unless the whole run was traced */
};

static int run_timed(const void *context, void *result)
{
    const struct experiment *experiment = context;
    struct outcome outcome = execute(experiment->options);
    struct timed_run *run = result;
    run->seconds = (double)outcome.trace->end_ns / 1e9;
    if (outcome.status == 0 && outcome.trace->events.count > 0 && !outcome.trace->is_partial) {
        index_build(outcome.trace);
        run->factors = factors_of(outcome.trace);
    }
    if (outcome.status != 0)
        findings_print(stderr, outcome.trace, NULL);
    return outcome.status;
}

/* It only shows which numbers are timings, so it may not take for ever. */
static int run_skewed(const void *context, void *result)
{
    static struct replay skewing;
    skewing.skews_clock = true;
    const struct experiment *experiment = context;
    experiment->options->job.replay = &skewing;
    experiment->options->job.time_limit = 2 * experiment->longest + 2;
    experiment->options->job.settings.traced = false;
    return run_timed(context, result);
}

/* The table takes standard output, so the program's is only kept. Returns the status. */
static int run_on(struct experiment *experiment, int ranks, struct timed_run *run, bool is_skewed,
                  char **output)
{
    struct run_options *options = experiment->options;
    program_at(&options->job, 0)->ranks = options->job.settings.size = ranks;
    run_options_place(options);
    lseek(STDIN_FILENO, experiment->input_start, SEEK_SET);
    gint64 since_us = g_get_monotonic_time();
    struct phrase problem = {""};
    int status =
        run_apart(&(struct run_apart){is_skewed ? run_skewed : run_timed, experiment, run,
                                      sizeof *run, MOST_COMPARED_BYTES, quick_exit, is_skewed},
                  output, &problem);
    refuse_if(problem);
    options->has_run_before = true;
    experiment->longest =
        MAX(experiment->longest, (double)(g_get_monotonic_time() - since_us) / G_USEC_PER_SEC);
    return status;
}

/* Returns the status. */
static int measure(struct experiment *experiment, struct measurement *run, struct factors *factors,
                   GArray *outputs)
{
    int count = experiment->options->job.settings.real ? REAL_RUNS : 1, status = 0;
    double seconds[REAL_RUNS] = {0};
    for (int i = 0; i < count && status == 0; i++) {
        struct timed_run timed = {0};
        struct count_output output = {.ranks = (int)run->ranks};
        status = run_on(experiment, output.ranks, &timed, false, &output.text);
        seconds[i] = timed.seconds;
        *factors = timed.factors;
        g_array_append_val(i == 0 ? outputs : experiment->repeats, output);
    }
    if (status != 0)
        say(phrase("the run with -n %d ended with status %d, so it has no time", (int)run->ranks,
                   status));
    qsort(seconds, (size_t)count, sizeof *seconds, compare_doubles);
    run->seconds = seconds[count / 2];
    return status;
}

/* A real clock cannot be skewed, but differs from run to run by itself. */
static char *run_again(int ranks, bool *is_skewed, void *context)
{
    struct experiment *experiment = context;
    *is_skewed = !experiment->options->job.settings.real;
    FOR_EACH_IN (struct count_output, repeat, experiment->repeats)
        if (repeat->ranks == ranks)
            return g_strdup(repeat->text);
    char *output;
    if (run_on(experiment, ranks, &(struct timed_run){0}, true, &output) != 0)
        g_clear_pointer(&output, g_free);
    return output;
}

/* Returns the status, and gives the notes on results that change. */
static int measure_all(struct run_options *options, GArray *runs, struct factors factors[],
                       struct trace *notes)
{
    keep_piped_input();
    g_autoptr(GArray) outputs = count_outputs_new(), repeats = count_outputs_new();
    struct experiment experiment = {options, lseek(STDIN_FILENO, 0, SEEK_CUR), .repeats = repeats};
    int status = 0;
    for (guint i = 0; i < options->rank_counts->len && status == 0; i++) {
        struct measurement run = {.ranks = g_array_index(options->rank_counts, int, i)};
        status = measure(&experiment, &run, &factors[i], outputs);
        g_array_append_val(runs, run);
    }
    if (status == 0 && !options->is_weak)
        compare_results(notes, outputs, run_again, &experiment);
    return status;
}

static char *number_label(double number)
{
    return isfinite(number) ? g_strdup_printf(number >= 1000 ? "%.0f" : "%.3g", number)
                            : g_strdup("-");
}

static json_t *number_or_null(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

static void add_row(struct results *results, const GArray *runs, guint index, bool is_weak)
{
    const struct measurement *all = (const struct measurement *)runs->data, first = *all,
                             run = all[index];
    double ideal = run.ranks / first.ranks,
           speedup = first.seconds / run.seconds * (is_weak ? ideal : 1);
    double alpha = index ? scaling_alpha(first, run, is_weak) : NAN,
           known = index || runs->len < 2 ? alpha : scaling_alpha(first, all[1], is_weak);
    double efficiency = scaling_efficiency(known, run.ranks, is_weak);
    efficiency = efficiency > 0 ? efficiency : speedup / ideal;
    g_autofree char *time = rounded_duration(run.seconds), *times = number_label(speedup),
                    *percent = number_label(100 * efficiency), *share = number_label(alpha);
    print_cells(RANK_COLUMNS, 5,
                (struct phrase[]){phrase("%d", (int)run.ranks), phrase("%s", time),
                                  phrase("%s", times), phrase("%s%%", percent),
                                  phrase("%s", share)});
    json_array_append_new(results->rows,
                          json_pack("{si sf so so so}", "ranks", (int)run.ranks, "seconds",
                                    run.seconds, "speedup", number_or_null(speedup), "efficiency",
                                    number_or_null(efficiency), "alpha", number_or_null(alpha)));
    plot_add(&results->plot, _("measured"), run.ranks, isfinite(speedup) ? speedup : 0);
    plot_add(&results->plot, _("ideal"), run.ranks, ideal);
}

static void tell_law(const GArray *runs, bool is_weak)
{
    const struct measurement *all = (const struct measurement *)runs->data,
                             last = all[runs->len - 1];
    double alpha = scaling_alpha(*all, last, is_weak);
    g_autofree char *share = number_label(alpha),
                    *limit =
                        number_label(is_weak ? 100 * alpha / (1 + alpha) : (1 + alpha) / alpha);
    g_autofree char *line = text_of(
        (!isfinite(alpha)
             ? phrase("On %d ranks it gains nothing, which no share of serial work explains.",
                      (int)last.ranks)
         : alpha <= 0 ? phrase("These times show no serial work.")
         : is_weak ? phrase("Gustafson's law, with alpha = %s: on %d ranks, serial work takes %s%% "
                            "of the time. The estimate assumes that it grows with the ranks.",
                            share, (int)last.ranks, limit)
                   : phrase("Amdahl's law, with alpha = %s: no number of ranks makes it more than "
                            "%s times as fast as one.",
                            share, limit))
            .text);
    if (runs->len > 1)
        printf("\n%s\n", line);
}

int command_scale(char **words)
{
    struct run_options *options = run_options_parse(words, FOR_SCALE);
    if (options->job.programs->len > 1 || options->trace_path)
        refuse(phrase("scale takes one program, and writes no trace"));
    options->job.settings.needs_times = true;
    /* Tracing would change a real run's time. */
    options->job.settings.traced = !options->job.settings.real;
    struct phrase problem = {""};
    if (!request_is_possible(&options->job, &problem) ||
        (!options->job.settings.real && !request_build(&options->job, &problem)))
        refuse(problem);
    g_autoptr(GArray) runs = ARRAY_OF(struct measurement);
    struct trace *notes = trace_new();
    g_autofree struct factors *factors = g_new0(struct factors, options->rank_counts->len);
    int status = measure_all(options, runs, factors, notes);
    findings_print(stderr, notes, NULL);
    fputs(notes->findings->len ? "\n" : "", stderr);
    if (status == 0) {
        g_autofree char *name = g_path_get_basename(program_name(program_at(&options->job, 0)));
        g_autofree char *title = text_of((options->is_weak ? phrase("Weak scaling of %s", name)
                                                           : phrase("Strong scaling of %s", name))
                                             .text);
        struct results results = {
            json_array(),
            {title, _("ranks"), _("speed-up"), number_label, .y_label = number_label},
            options->report_path,
            options->csv_path,
            options->svg_path,
            .findings = findings_to_json(notes)};
        printf("%s\n\n", title);
        print_cells(RANK_COLUMNS, 5,
                    (struct phrase[]){phrase("ranks"), phrase("time"), phrase("speed-up"),
                                      phrase("efficiency"), phrase("alpha")});
        for (guint i = 0; i < runs->len; i++)
            add_row(&results, runs, i, options->is_weak);
        tell_law(runs, options->is_weak);
        factor_table_add(&results, options->rank_counts, factors, options->is_weak);
        results_conclude(&results);
    }
    trace_free(notes);
    return status;
}
