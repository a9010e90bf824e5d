/* Holds all that a lesson says against real runs. */
#include "base/tools/language.h"
#include "lessons/engine/comments.h"
#include "lessons/engine/exercise.h"
#include "lessons/engine/figure.h"
#include "lessons/engine/moment.h"
#include "lessons/engine/puzzle.h"
#include "visualizer/visualizer.h"

enum { CLAIMED_COLUMNS = 80 };

struct verifier {
    const struct lesson *lesson;
    FILE *out;
    int faults;
};

static void complain(struct verifier *self, const struct lesson_step *step, struct phrase problem)
{
    g_autofree char *text = text_of(
        (step ? phrase("%s:%d: %s", self->lesson->path, step->line, problem.text) : problem).text);
    fprintf(self->out, "%s\n", text);
    self->faults++;
}

static bool says(const struct trial *trial, const char *words)
{
    return strstr(trial->remarks, words) ||
           (trial->trace && step_named(trial->trace, words, &(uint32_t){0}));
}

static void verify_claims(struct verifier *self, const struct lesson_step *step,
                          struct trial *const trials[2])
{
    const char *verdict = step_setting(step, "verdict", 0), *ask = step_setting(step, "ask", 0),
               *text;
    bool asks_for_verdict =
        ask && (g_str_has_prefix(ask, "ends") || g_str_has_prefix(ask, "verdict"));
    for (int i = 0; i < (trials[1] ? 2 : 1); i++) {
        if (!trials[i]->report)
            complain(self, step, phrase("the command does not run: %s", trials[i]->remarks));
        else if ((verdict || !asks_for_verdict) &&
                 strcmp(trial_verdict(trials[i]), verdict ? verdict : "ok") != 0)
            complain(self, step,
                     phrase("the verdict is %s, not %s", trial_verdict(trials[i]),
                            verdict ? verdict : "ok"));
    }
    for (int i = 0; (text = step_setting(step, "prints", i)); i++)
        if (!strstr(trials[0]->output, text) && !(trials[1] && strstr(trials[1]->output, text)))
            complain(self, step, phrase("the output does not have '%s'", text));
    for (int i = 0; (text = step_setting(step, "says", i)); i++)
        if (!says(trials[0], text) && !(trials[1] && says(trials[1], text)))
            complain(self, step, phrase("no finding or step has '%s'", text));
}

static void verify_view(struct verifier *self, const struct lesson_step *step,
                        const struct trial *trial)
{
    struct phrase problem = {""};
    pane_find(step_setting(step, "pane", 0), &problem);
    if (trial->trace)
        moment_find(trial->trace, step_setting(step, "step", 0), 0, &problem);
    if (failed(&problem))
        complain(self, step, problem);
}

static char *single_spaced(const char *text)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", text, 0, 0);
    return g_strjoinv(" ", words);
}

static void verify_figure(struct verifier *self, const struct lesson_step *step,
                          struct trace *trace)
{
    struct phrase problem = {""};
    phrase_keep_english(true);
    g_autofree char *drawn = figure_text(step, trace, CLAIMED_COLUMNS, &problem),
                    *words = drawn ? single_spaced(drawn) : NULL;
    phrase_keep_english(false);
    const char *claim;
    if (!drawn)
        complain(self, step, problem);
    for (int i = 0; drawn && (claim = step_setting(step, "shows", i)); i++) {
        g_autofree char *wanted = single_spaced(claim);
        if (strstr(words, wanted))
            continue;
        complain(self, step, phrase("the figure does not show '%s'", claim));
        fputs(drawn, self->out);
    }
}

static void verify_puzzle(struct verifier *self, const struct lesson_step *step)
{
    struct puzzle *puzzle = puzzle_new(self->lesson, step);
    struct phrase fault = puzzle_prove(puzzle);
    if (failed(&fault))
        complain(self, step, fault);
    puzzle_free(puzzle);
}

static void verify_run(struct verifier *self, const struct lesson_step *step)
{
    bool is_traced =
        step->type == STEP_VIEW || step->type == STEP_FIGURE || step_setting(step, "says", 0);
    struct trial *trials[] = {trial_of_step(self->lesson, step, 0, is_traced),
                              trial_of_step(self->lesson, step, 1, is_traced)};
    verify_claims(self, step, trials);
    if (step->type == STEP_VIEW)
        verify_view(self, step, trials[0]);
    if (step->type == STEP_FIGURE && trials[0]->trace)
        verify_figure(self, step, trials[0]->trace);
    if (step->type == STEP_PREDICT) {
        g_autofree char *answer =
            prediction_answer(step, (const struct trial *[]){trials[0], trials[1]});
        const char *ask = step_setting(step, "ask", 0);
        if (!answer || !answers_agree(answer, step_setting(step, "answer", 0)))
            complain(self, step,
                     phrase("the run answers '%s', not '%s'", answer ? answer : "",
                            step_setting(step, "answer", 0)));
        else if (g_str_has_prefix(ask, "verdict") && !strstr(ask, answer))
            complain(self, step, phrase("the answer is not among the choices"));
    }
    trial_free(trials[0]);
    trial_free(trials[1]);
}

static struct phrase fault_of_solution(struct exercise *exercise)
{
    struct phrase fault = {""};
    struct answer solution = answer_of_lesson(exercise, "solution");
    struct marking marking = exercise_judge(exercise, &solution, UNTIL_ONE_FAILS, &fault);
    const struct case_mark *failure = marking_first_failure(&marking);
    if (failure)
        fail(&fault, phrase("the solution fails in %s: %s", failure->evidence->line,
                            failure->explanation.text));
    else if (marking.points < marking.most_points)
        fail(&fault,
             phrase("the solution earns %g of %g points", marking.points, marking.most_points));
    marking_clear(&marking);
    answer_clear(&solution);
    return fault;
}

static struct phrase fault_of_start(struct exercise *exercise)
{
    const char *intended = step_setting(exercise->step, "fails", 0);
    struct phrase fault = {""};
    struct answer start = answer_of_lesson(exercise, "start");
    struct marking marking = exercise_judge(exercise, &start, UNTIL_ONE_FAILS, &fault);
    const struct case_mark *failure = marking_first_failure(&marking);
    if (!failure && marking.points == marking.most_points)
        fail(&fault, phrase("the exercise passes as it is given"));
    else if (failure && intended && strcmp(failure->reason, intended) != 0 &&
             !exercise_also_fails_for(exercise, failure->of, &start, intended))
        fail(&fault, phrase("the exercise fails for %s, not %s: %s", failure->reason, intended,
                            failure->explanation.text));
    marking_clear(&marking);
    answer_clear(&start);
    return fault;
}

static void verify_exercise(struct verifier *self, const struct lesson_step *step)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)step->line);
    struct exercise *exercise = exercise_new(self->lesson, step, random);
    struct phrase of_solution = step_setting(step, "solution", 0) ? fault_of_solution(exercise)
                                                                  : (struct phrase){""},
                  of_start = fault_of_start(exercise);
    if (failed(&of_solution))
        complain(self, step, of_solution);
    if (failed(&of_start) && strcmp(of_start.text, of_solution.text) != 0)
        complain(self, step, of_start);
    exercise_free(exercise);
}

static void verify_comments_in(struct verifier *self, const struct lesson_step *step,
                               const GPtrArray *names)
{
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *path = lesson_file(self->lesson, name), *code = NULL;
        if (!path || !has_known_comments(name) || !g_file_get_contents(path, &code, NULL, NULL))
            continue;
        g_autoptr(GPtrArray) lacking = comments_lacking(self->lesson->comments, name, code);
        FOR_EACH_POINTER (const char, comment, lacking)
            complain(self, step,
                     phrase("a translation lacks this comment of %s: %s", name, comment));
    }
}

static void verify_comments(struct verifier *self)
{
    FOR_EACH_IN (const struct lesson_step, step, self->lesson->steps) {
        g_autoptr(GPtrArray) start = step_files(self->lesson, step, "start"),
                             given = step_files(self->lesson, step, "given");
        verify_comments_in(self, step, start);
        verify_comments_in(self, step, given);
    }
}

int lesson_verify_steps(const struct lesson *lesson, FILE *out)
{
    struct verifier self = {lesson, out, 0};
    const char *language = course.language;
    course.language = "en"; /* that of the claims */
    char *builds = trials_share_builds();
    FOR_EACH_IN (const struct lesson_step, step, lesson->steps) {
        if (step->type == STEP_EXERCISE)
            verify_exercise(&self, step);
        else if (step->type == STEP_PUZZLE)
            verify_puzzle(&self, step);
        else if (step_command(step, 0))
            verify_run(&self, step);
    }
    trials_end_sharing(builds);
    course.language = language;
    return self.faults;
}

/* The translations share the settings, and so the runs, of the first language. */
int lesson_verify(const char *folder, bool needs_all_languages, FILE *out)
{
    struct verifier self = {.out = out};
    for (int i = SPOKEN_LANGUAGES - 1; i >= 0; i--) {
        struct phrase problem;
        struct lesson *lesson = lesson_read(folder, languages[i], &problem);
        if (!(self.lesson = lesson)) {
            complain(&self, NULL, problem);
            break;
        }
        if (needs_all_languages && !lesson_has_language(folder, languages[i]))
            complain(&self, NULL, phrase("%s has no %s.md", folder, languages[i]));
        if (lesson->comments)
            verify_comments(&self);
        if (i == 0)
            self.faults += lesson_verify_steps(lesson, out);
        lesson_free(lesson);
    }
    return self.faults;
}
