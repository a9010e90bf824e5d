/* Marks an answer by what its runs print and write, and by what their traces show. */
#include <unistd.h>

#include "base/units.h"
#include "launcher/build/python.h"
#include "lessons/engine/comparison.h"
#include "lessons/engine/exercise.h"
#include "lessons/engine/measures.h"
#include "lessons/engine/requirement.h"

#define CONTROL_PROGRAM \
    "#include <mpi.h>\nint main(void)\n{\n    MPI_Init(0, 0);\n    return MPI_Finalize();\n}\n"

static const struct control {
    const char *name, *text;
} controls[] = {
    [LANGUAGE_C] = {"control-XXXXXX.c", CONTROL_PROGRAM},
    [LANGUAGE_CXX] = {"control-XXXXXX.cpp", CONTROL_PROGRAM},
    [LANGUAGE_FORTRAN] = {"control-XXXXXX.f90",
                          "use mpi\ncall MPI_Init(i)\ncall MPI_Finalize(i)\nend\n"},
};

/* With an empty explanation, it is a pass. */
static struct case_mark verdict(const char *reason, struct phrase explanation)
{
    return (struct case_mark){.reason = g_intern_string(*explanation.text ? reason : ""),
                              .explanation = explanation};
}

struct case_mark judge_ending(const struct trial *trial)
{
    static const char *const reasons[] = {[EXCESS_BUILDING] = "compile",
                                          [EXCESS_TIME] = "timeout",
                                          [EXCESS_MEMORY] = "memory",
                                          [EXCESS_OUTPUT] = "output",
                                          [EXCESS_THREADS] = "processes"};
    if (trial->excess)
        return verdict(reasons[trial->excess], excess_phrase(trial->excess, trial->limits));
    if (!trial->report)
        return trial->status < 0 ? verdict("crash", phrase("It has mpisim itself killed."))
                                 : verdict("compile", phrase("It does not compile."));
    if (strcmp(trial_verdict(trial), "ok") != 0)
        return verdict(trial_verdict(trial),
                       phrase("A mistake was found: %s.", trial_verdict(trial)));
    return verdict("status", trial->status ? phrase("It ends with status %d.", trial->status)
                                           : (struct phrase){""});
}

static void require_compilers(const struct answer *answer, struct phrase *problem)
{
    for (char **word = answer->program; *word; word++) {
        g_autoptr(GPtrArray) compiler =
            language_of(*word) ? compiler_command(language_of(*word), problem) : NULL;
        g_autofree char *path =
            compiler && compiler->len ? g_find_program_in_path(compiler->pdata[0]) : NULL;
        if (compiler && compiler->len && !path)
            fail(problem, phrase("there is no compiler %s", (char *)compiler->pdata[0]));
    }
}

static bool misses_numpy(const struct trial *trial)
{
    return strstr(trial->remarks, "No module named 'numpy'");
}

static struct control control_for(const struct answer *answer, const struct trial *trial)
{
    enum language language = LANGUAGE_C;
    for (char **word = answer->program; *word; word++) {
        if (is_python_source(*word))
            return (struct control){"control-XXXXXX.py", misses_numpy(trial)
                                                             ? "import mpi4py.MPI, numpy\n"
                                                             : "import mpi4py.MPI\n"};
        language = MAX(language, language_of(*word));
    }
    return controls[language];
}

/* An answer that did not even run is at fault only if a program that is surely right does run. */
static void run_control(struct trial_request request, struct control source, struct phrase *problem)
{
    require_compilers(request.answer, problem);
    g_autoptr(GError) error = NULL;
    g_autofree char *path = NULL;
    int file = g_file_open_tmp(source.name, &path, &error);
    if (file < 0 || close(file) != 0 ||
        !g_file_set_contents_full(path, source.text, -1, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        fail(problem, phrase("%s", error ? error->message : path));
    if (!failed(problem)) {
        g_autoptr(GPtrArray) files = g_ptr_array_new();
        g_ptr_array_add(files, path);
        struct answer control = *request.answer;
        control.folder = control.cflags = NULL;
        control.files = files;
        control.program = (char *[]){basename(path), NULL};
        request.answer = &control;
        struct trial *trial = trial_run(&request);
        if (*judge_ending(trial).reason)
            fail(problem, phrase("not even an empty MPI program runs with '%s': %s",
                                 request.arguments, trial_complaint(trial).text));
        trial_free(trial);
    }
    if (path)
        unlink(path);
}

static struct case_mark try_command(const struct exercise *exercise, const struct exercise_case *of,
                                    const char *command, const struct answer *answer,
                                    struct phrase *problem)
{
    struct trial_request request = exercise_request(exercise, of, command, answer);
    struct trial *trial = trial_run(&request);
    struct case_mark mark = judge_ending(trial);
    mark.evidence = trial;
    fail(problem, trial->failure);
    if (!failed(problem) && !trial->excess &&
        (!trial->report || strcmp(mark.reason, "unchecked") == 0 ||
         (*mark.reason && misses_numpy(trial))))
        run_control(request, control_for(answer, trial), problem);
    return mark;
}

static struct phrase judge_output(const struct exercise_case *of, const struct trial *run)
{
    struct phrase fault = of->expected.output
                              ? compare_output(&of->step, run->output, of->expected.output)
                              : (struct phrase){""};
    if (failed(&fault) && strstr(of->arguments, " : "))
        fault = phrase("%s In this case the ranks get different arguments.", fault.text);
    for (guint i = 0; !failed(&fault) && i < of->expected.results->len; i++) {
        g_auto(GStrv) names = case_result(of, (int)i);
        fault = compare_result(&of->step, run->folder, names[0], of->expected.results->pdata[i]);
    }
    return fault;
}

/* The first of the calls that some rank makes, or NULL. */
static const char *made_of(const struct trace *trace, const char *calls)
{
    g_auto(GStrv) names = g_strsplit_set(calls, ", ", -1);
    for (char **name = names; *name; name++) {
        g_autofree int64_t *counts = measure_ranks(
            trace, MEASURE_CALLS, (struct selection){.calls = (char *[]){*name, NULL}});
        for (int rank = 0; **name && rank < trace->size; rank++)
            if (counts[rank] > 0)
                return g_intern_string(*name);
    }
    return NULL;
}

static struct phrase judge_calls(const struct lesson_step *step, const struct trace *trace)
{
    const char *calls, *made;
    for (int i = 0; (calls = step_setting(step, "forbids", i)); i++)
        if ((made = made_of(trace, calls)))
            return phrase("This exercise is to be done without %s.", made);
    for (int i = 0; (calls = step_setting(step, "needs", i)); i++)
        if (!made_of(trace, calls))
            return phrase("This exercise asks for a call of: %s.", calls);
    return (struct phrase){""};
}

static struct phrase judge_conduct(const struct lesson *lesson, const struct exercise_case *of,
                                   const struct trace *trace, struct phrase *problem)
{
    if (!trace || (step_setting(&of->step, "require", 0) && !trace_is_whole(trace)))
        return phrase("Its trace is not whole: it makes far too many calls, or stops tracing with "
                      "MPI_Pcontrol.");
    struct phrase fault = judge_calls(&of->step, trace);
    g_auto(GStrv) arguments = case_program_arguments(of);
    struct observation seen = {trace, of->expected.solution ? of->expected.solution->trace : NULL,
                               arguments};
    g_autoptr(GPtrArray) requirements = case_requirements(of);
    for (guint i = 0; !failed(&fault) && i < requirements->len; i++)
        fault = requirement_judge(requirements->pdata[i], &seen, problem);
    return failed(&fault) ? fault : compare_kept_code(lesson, &of->step, trace);
}

static struct phrase judge_time(const struct exercise_case *of, double seconds)
{
    const char *limit = step_setting(&of->step, "time", 0);
    if (!limit || seconds <= case_time_limit(of, limit))
        return (struct phrase){""};
    return phrase("It is right, but takes %s of virtual time, and %s is allowed.",
                  duration_phrase((uint64_t)(1e9 * seconds)).text,
                  duration_phrase((uint64_t)(1e9 * case_time_limit(of, limit))).text);
}

static double points_for(const struct exercise_case *of, double seconds)
{
    double points = of->points, more;
    const char *tier;
    for (int i = 0; (tier = step_setting(&of->step, "tier", i)); i++)
        if (seconds > case_time_limit(of, tier_parse(tier, &more)))
            points -= more;
    return points;
}

static struct case_mark judge_run(const struct lesson *lesson, const struct exercise_case *of,
                                  struct trial *run, struct phrase *problem)
{
    struct case_mark mark = verdict("output", judge_output(of, run));
    if (!*mark.reason)
        mark = verdict("calls", judge_conduct(lesson, of, run->trace, problem));
    if (!*mark.reason)
        mark = verdict("time", judge_time(of, trial_seconds(run)));
    mark.seconds = trial_seconds(run);
    mark.points = *mark.reason ? 0 : points_for(of, mark.seconds);
    mark.evidence = run;
    return mark;
}

/* The run has ended in time, and a check of it takes many times as long. */
static bool has_only_run_out_of_time(const struct trial *check)
{
    static const char *const harmless[] = {"ok", "unchecked", "interrupted", NULL};
    return check->excess == EXCESS_TIME && g_strv_contains(harmless, trial_verdict(check));
}

static struct case_mark judge_case(const struct exercise *exercise, struct exercise_case *of,
                                   const struct answer *answer, struct phrase *problem)
{
    struct case_mark run = try_command(exercise, of, "run", answer, problem);
    if (*run.reason || failed(problem))
        return run;
    struct case_mark check = try_command(exercise, of, "check", answer, problem);
    if (has_only_run_out_of_time(check.evidence))
        check.reason = "";
    trial_free(*check.reason ? run.evidence : check.evidence);
    if (*check.reason)
        return check;
    return case_prepare(exercise, of, problem)
               ? judge_run(exercise->lesson, of, run.evidence, problem)
               : run;
}

bool exercise_also_fails_for(const struct exercise *exercise, struct exercise_case *of,
                             const struct answer *answer, const char *reason)
{
    struct phrase problem = {""};
    struct case_mark run = try_command(exercise, of, "run", answer, &problem),
                     check = try_command(exercise, of, "check", answer, &problem);
    if (!*run.reason && case_prepare(exercise, of, &problem))
        run = judge_run(exercise->lesson, of, run.evidence, &problem);
    trial_free(run.evidence);
    trial_free(check.evidence);
    return g_str_equal(run.reason, reason) || g_str_equal(check.reason, reason);
}

static void clear_mark(void *mark)
{
    trial_free(((struct case_mark *)mark)->evidence);
}

struct marking exercise_judge(struct exercise *exercise, const struct answer *answer,
                              enum extent extent, struct phrase *problem)
{
    struct marking marking = {.cases = array_of(sizeof(struct case_mark), clear_mark)};
    FOR_EACH_POINTER (struct exercise_case, of, exercise->cases) {
        marking.most_points += of->points;
        if (failed(problem) || (extent == UNTIL_ONE_FAILS && marking_first_failure(&marking)))
            continue;
        struct case_mark mark = judge_case(exercise, of, answer, problem);
        mark.of = of;
        trial_remove_folder(mark.evidence);
        marking.cases_passed += !*mark.reason;
        marking.points += mark.points;
        g_array_append_val(marking.cases, mark);
    }
    return marking;
}

const struct case_mark *marking_first_failure(const struct marking *marking)
{
    FOR_EACH_IN (const struct case_mark, mark, marking->cases)
        if (*mark->reason)
            return mark;
    return NULL;
}

void marking_clear(struct marking *marking)
{
    g_clear_pointer(&marking->cases, g_array_unref);
}
