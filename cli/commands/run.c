/* `mpisim run`: runs the job, diagnoses it, and saves what was asked for. */
#include <errno.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "cli/commands/commands.h"
#include "cli/commands/run.h"
#include "cli/output/saving.h"
#include "launcher/keeper.h"
#include "tracer/file/trace_file.h"
#include "tracer/python.h"

static struct outcome judge(struct facts *facts, const char *program, bool is_strict)
{
    struct outcome outcome;
    struct site_resolver *resolver;
    outcome.trace = diagnose(facts, program, is_strict, &outcome.status, &resolver);
    site_resolver_free(resolver);
    return outcome;
}

/* The program names this file only as it ends, and its findings must not be lost over it. */
static void save_log(const char *path, struct outcome *outcome)
{
    struct phrase objection = path ? saving_objection(path) : (struct phrase){""};
    if (*objection.text)
        say(phrase("MPE's log is not saved: %s", objection.text));
    else
        outcome_save(path, outcome, false);
}

struct outcome execute(struct run_options *options)
{
    struct run run;
    struct phrase problem = {""};
    if (!launch_job(&options->job, &run, &problem))
        refuse(problem);
    if (run.is_empty)
        quick_exit(run.status);
    struct facts *facts = run.facts;
    if (facts->replay && (facts->stop == JOB_REPLAY_DIVERGED ||
                          (facts->stop != JOB_TIMED_OUT && facts->stop != JOB_INTERRUPTED &&
                           facts->result.deviations_taken < facts->replay->choices.count)))
        refuse(phrase("the replay token does not fit: the program, its input or its options are "
                      "not those that were checked"));
    if (facts->has_measured_instead && !options->has_run_before)
        say(phrase("this program's computing cannot be counted, so it was measured, and the run is "
                   "not repeatable; to have it counted, give the source files"));
    struct phrase doubt = python_doubt_about_times(facts);
    if (*doubt.text)
        say(doubt);
    int stop_signal = facts->stop_signal;
    g_autofree char *log_path = g_strdup(facts_log_path(facts));
    struct outcome outcome =
        judge(facts, program_name(program_at(&options->job, 0)), options->is_strict);
    run_clear(&run);
    save_log(log_path, &outcome);
    if (!options->trace_path)
        keeper_dismiss();
    if (stop_signal == SIGKILL || stop_signal == SIGPIPE)
        outcome.status = STATUS_SIGNALLED + stop_signal;
    if (keeper_has_taken_over())
        findings_print(stderr, outcome.trace, NULL);
    /* Nobody waits for more, and after `| head` there is nothing to explain. */
    if (keeper_has_taken_over() || stop_signal == SIGPIPE)
        quick_exit(conclude(options, outcome));
    return outcome;
}

void outcome_save(const char *path, struct outcome *outcome, bool as_report)
{
    if (!path)
        return;
    struct saving saving = saving_begin(path);
    keeper_note_saving(saving.draft);
    bool is_saved = as_report ? report_write(saving.out, outcome->trace, outcome->status)
                              : trace_write(outcome->trace, saving.out);
    saving_end(saving, is_saved ? (struct phrase){""} : failure_cause(errno));
}

void outcome_save_requested(struct run_options *options, struct outcome *outcome)
{
    outcome_save(g_steal_pointer(&options->report_path), outcome, true);
    outcome_save(g_steal_pointer(&options->trace_path), outcome, false);
    keeper_dismiss();
}

int conclude(struct run_options *options, struct outcome outcome)
{
    if (outcome.trace->is_partial)
        fputs(_("mpisim: the trace is full, so its last events are missing\n"), stderr);
    outcome_save_requested(options, &outcome);
    trace_free(outcome.trace);
    return outcome.status;
}

static int run_and_report(char **words, enum purpose purpose)
{
    struct run_options *options = run_options_parse(words, purpose);
    struct outcome outcome = execute(options);
    g_autofree char *repeat =
        options->trace_path ? g_shell_quote(options->trace_path) : shell_line(options->repeat);
    findings_print(stderr, outcome.trace, repeat);
    return conclude(options, outcome);
}

int command_run(char **words)
{
    return run_and_report(words, FOR_RUN);
}

/* A job script means the machines that it was given. */
int command_mpiexec(char **words)
{
    g_autoptr(GPtrArray) all = words_new();
    const char *usual = g_getenv("MPISIM_OPTIONS");
    struct phrase problem = {""};
    words_read(all, "MPISIM_OPTIONS",
               usual                                                  ? usual
               : g_getenv("SLURM_JOB_ID") || g_getenv("PBS_NODEFILE") ? "--real"
                                                                      : NULL,
               &problem);
    refuse_if(problem);
    do
        g_ptr_array_add(all, g_strdup(*words));
    while (*words++);
    return run_and_report((char **)all->pdata, FOR_MPIEXEC);
}

void keep_piped_input(void)
{
    enum { MOST_KEPT_BYTES = 64 << 20 };
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode))
        return;
    /* A pipe that is left open and says nothing must not hold everything up. */
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 300) < 1)
        return;
    int copy = memfd_create("input", MFD_CLOEXEC);
    char bytes[BUFSIZ];
    for (ssize_t count, total = 0; (count = read(STDIN_FILENO, bytes, sizeof bytes)) > 0;)
        if ((total += count) > MOST_KEPT_BYTES)
            refuse(phrase(
                "up to 64 MiB of piped input is kept for further runs; redirect it from a file"));
        else if (write(copy, bytes, (size_t)count) != count)
            refuse(phrase("cannot pass on the input: %s", failure_cause(EFBIG).text));
    lseek(copy, 0, SEEK_SET);
    dup2(copy, STDIN_FILENO);
    close(copy);
}

int command_report_alone(char **words)
{
    struct job_memory memory;
    if (g_strv_length(words) != 2 || !job_attach(&memory, (int)g_ascii_strtoll(words[0], NULL, 10)))
        refuse(phrase("report-alone is for the library's own use"));
    int rank = (int)g_ascii_strtoll(words[1], NULL, 10);
    struct job_settings settings = memory.job->settings;
    settings.size = MAX(settings.size, rank + 1);
    struct facts *facts = facts_new(&settings);
    facts_read(facts, &memory, rank, 1);
    struct outcome outcome = judge(facts, "", false);
    findings_print(stderr, outcome.trace, NULL);
    trace_free(outcome.trace);
    facts_free(facts);
    return 0;
}
