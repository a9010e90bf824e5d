/* What each kind of step must have, and may have. */
#include <math.h>

#include "lessons/engine/comparison.h"
#include "lessons/engine/figure.h"
#include "lessons/engine/puzzle.h"
#include "lessons/engine/requirement.h"
#include "lessons/engine/signature.h"

#define COMMANDS "run check scale model profile input "
#define CLAIMS "verdict prints says "
#define OF_A_CASE \
    "input points hidden prints output result tolerance ignore time tier require needs forbids"

static const struct {
    const char *needed, *allowed;
} rules[STEP_TYPE_COUNT] = {
    [STEP_TEXT] = {"", ""},
    [STEP_SHOW] = {"file", "file from to"},
    [STEP_SIGNATURE] = {"function", "function"},
    [STEP_FIGURE] = {"run", "run input " CLAIMS "shows pane step from to detail axis ranks"},
    [STEP_RUN] = {"", COMMANDS CLAIMS},
    [STEP_PREDICT] = {"ask answer", COMMANDS CLAIMS "ask answer"},
    [STEP_VIEW] = {"run", "run input " CLAIMS "step pane"},
    [STEP_PUZZLE] = {"run goal", "run input goal choices moves"},
    [STEP_EXERCISE] = {"start case", "start solution given keeps fails case " OF_A_CASE},
    [STEP_HINT] = {"", ""},
};

static bool is_among(const char *words, const char *word)
{
    g_auto(GStrv) all = g_strsplit(words, " ", -1);
    return *word && g_strv_contains((const char *const *)all, word);
}

/* Not those of figures and the like, which are common words in other blocks. */
bool is_setting_name(const char *name)
{
    static const enum step_type types[] = {STEP_SHOW, STEP_PREDICT, STEP_VIEW, STEP_EXERCISE};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        if (is_among(rules[types[i]].allowed, name))
            return true;
    return false;
}

static bool is_verdict(const char *word)
{
    return strcmp(word, "ok") == 0 ||
           text_index_among(finding_kind_names, FINDING_KIND_COUNT, word) >= 0;
}

static struct phrase check_question(const char *ask)
{
    g_auto(GStrv) words = g_strsplit(ask, " ", -1);
    if (g_str_has_prefix(ask, "value ")) {
        g_autoptr(GRegex) pattern = g_regex_new(ask + strlen("value "), 0, 0, NULL);
        return pattern && g_regex_get_capture_count(pattern) > 0
                   ? (struct phrase){""}
                   : phrase(
                         "value takes a regular expression with a group, as in: value sum (\\d+)");
    }
    bool lists_verdicts = g_str_has_prefix(ask, "verdict ") && g_strv_length(words) > 2;
    for (char **word = words + 1; lists_verdicts && *word; word++)
        if (!is_verdict(*word))
            return phrase("'%s' is not ok or a kind of finding", *word);
    return lists_verdicts || is_among("ends faster", ask)
               ? (struct phrase){""}
               : phrase("ask takes ends, faster, value and a pattern, or verdict and two or more "
                        "verdicts, not '%s'",
                        ask);
}

static struct phrase check_words(const struct lesson *lesson, const struct setting *setting)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_shell_parse_argv(setting->value, NULL, &words, &error))
        return phrase("cannot read %s: %s", setting->name, error->message);
    if (strcmp(setting->name, "case") == 0 && !g_strv_contains((const char *const *)words, "@"))
        return phrase("a case has @ where the program goes, as in: -n 2 @ RANDOM");
    for (char **word = words; *word; word++) {
        g_autofree char *path = lesson_file(lesson, *word);
        if (!path && (g_str_has_suffix(*word, ".c") || g_str_has_suffix(*word, ".py")))
            return phrase("the lesson has no file %s", *word);
    }
    return (struct phrase){""};
}

static struct phrase check_files(const struct lesson *lesson, const struct lesson_step *step,
                                 const char *name)
{
    g_autoptr(GPtrArray) names = step_files(lesson, step, name);
    FOR_EACH_POINTER (const char, file, names) {
        g_autofree char *path = lesson_file(lesson, file);
        if (!path)
            return phrase("the lesson has no file %s", file);
    }
    return (struct phrase){""};
}

static struct phrase check_result(const struct lesson *lesson, const char *value, bool has_solution)
{
    g_auto(GStrv) words = NULL;
    int count = 0;
    if (!g_shell_parse_argv(value, &count, &words, NULL) || count > 2 || strchr(words[0], '/'))
        return phrase("result takes the name of a file that the program writes in its folder, and "
                      "then that of the expected one");
    g_autofree char *path = count == 2 ? lesson_file(lesson, words[1]) : NULL;
    return count == 2 && !path ? phrase("the lesson has no file %s", words[1])
           : count == 1 && !has_solution
               ? phrase("'%s' refers to a solution, and the exercise has none", value)
               : (struct phrase){""};
}

static struct phrase check_time(const char *limit, bool has_solution)
{
    if (!time_limit_parse(limit, 1, &(double){0}))
        return phrase("time takes a multiple of the solution's time, such as 1.2, or a time such "
                      "as 3 ms, not '%s'",
                      limit);
    return has_solution || time_limit_parse(limit, -1, &(double){0})
               ? (struct phrase){""}
               : phrase("'%s' refers to a solution, and the exercise has none", limit);
}

static bool is_amount(const char *text)
{
    char *end;
    double number = g_ascii_strtod(text, &end);
    return number >= 0 && isfinite(number) && !*end;
}

/* For the same case, or for all of them. */
static bool is_set_before(const struct lesson_step *step, const struct setting *setting)
{
    bool is_set = false;
    for (const struct setting *earlier = (struct setting *)step->settings->data; earlier < setting;
         earlier++) {
        is_set = is_set && !(setting->is_indented && strcmp(earlier->name, "case") == 0);
        is_set = is_set ||
                 (earlier->name == setting->name && earlier->is_indented == setting->is_indented);
    }
    return is_set;
}

static struct phrase check_marking(const struct lesson *lesson, const struct lesson_step *step,
                                   const struct setting *setting)
{
    const char *name = setting->name, *value = setting->value, *limit;
    bool has_solution = step_setting(step, "solution", 0);
    g_autoptr(GError) error = NULL;
    g_autoptr(GRegex) pattern =
        strcmp(name, "ignore") == 0 ? g_regex_new(value, 0, 0, &error) : NULL;
    g_autofree char *code =
        strcmp(name, "keeps") == 0 ? kept_code(lesson, step, value) : g_strdup("");
    if (setting->is_indented && !is_among(OF_A_CASE, name))
        return phrase("%s is for the whole exercise, so do not indent it", name);
    if (is_among("points hidden tolerance output", name) && is_set_before(step, setting))
        return phrase("%s is set twice; indent it under a case to set it for that case alone",
                      name);
    if (!pattern && error)
        return phrase("cannot read %s: %s", name, error->message);
    if (!code)
        return phrase("no start file has '%s'", value);
    if (is_among("points tolerance", name) && !is_amount(value))
        return phrase("%s takes a number that is not negative, not '%s'", name, value);
    if (strcmp(name, "hidden") == 0 && !is_among("yes no", value))
        return phrase("hidden takes yes or no, not '%s'", value);
    if (strcmp(name, "tier") == 0)
        return (limit = tier_parse(value, &(double){0}))
                   ? check_time(limit, has_solution)
                   : phrase("tier takes points and a limit of time, as in: 2 within 3 ms");
    return strcmp(name, "time") == 0                ? check_time(value, has_solution)
           : strcmp(name, "require") == 0           ? requirement_check(value, has_solution)
           : strcmp(name, "result") == 0            ? check_result(lesson, value, has_solution)
           : is_among("start solution given", name) ? check_files(lesson, step, name)
                                                    : (struct phrase){""};
}

static struct phrase check_value(const struct lesson *lesson, const struct lesson_step *step,
                                 const struct setting *setting)
{
    const char *name = setting->name, *value = setting->value;
    g_autofree char *path =
        is_among("file output", name) ? lesson_file(lesson, value) : g_strdup("");
    if (!*value)
        return phrase("%s has no value", name);
    if (!path)
        return phrase("the lesson has no file %s", value);
    if ((strcmp(name, "verdict") == 0 && !is_verdict(value)) ||
        (strcmp(name, "fails") == 0 && !is_verdict(value) &&
         !is_among("compile status output time calls", value)))
        return phrase("'%s' is not ok or a kind of finding", value);
    return strcmp(name, "ask") == 0 ? check_question(value)
           : is_among("run check scale model profile case", name)
               ? check_words(lesson, setting)
               : check_marking(lesson, step, setting);
}

static struct phrase check_cases(const struct lesson_step *step, int *line)
{
    if (g_regex_match_simple("^\\s*case: .*@", step->prose, G_REGEX_MULTILINE, 0)) {
        *line = step->line + 1 + (int)step->settings->len;
        return phrase("the settings end here, but a case follows; take out this line");
    }
    if (step_setting(step, "solution", 0) && !step_setting(step, "case", 1))
        return phrase("an exercise needs at least two cases");
    for (int i = 0; step_setting(step, "case", i); i++) {
        struct lesson_step own = step_of_case(step, i);
        g_autoptr(GArray) settings = own.settings;
        if (!step_setting(&own, "solution", 0) && !step_setting(&own, "prints", 0) &&
            !step_setting(&own, "output", 0) && !step_setting(&own, "result", 0)) {
            *line = g_array_index(settings, struct setting, 0).line;
            return phrase(
                "with no solution, a case says what is expected, with prints, output or result");
        }
    }
    return (struct phrase){""};
}

static struct phrase check_whole(const struct lesson *lesson, const struct lesson_step *step)
{
    int commands = g_strcmp0(step_setting(step, "ask", 0), "faster") == 0
                       ? 2
                       : is_among(rules[step->type].allowed, "run");
    if ((commands > 0 && !step_command(step, commands - 1)) || step_command(step, commands))
        return commands == 2
                   ? phrase("this step needs two run commands")
                   : phrase("this step needs one command: run, check, scale, model or profile");
    if (step->type == STEP_SIGNATURE)
        return signature_check(step);
    if (step->type == STEP_FIGURE)
        return figure_check(step);
    if (step->type == STEP_PUZZLE)
        return puzzle_check(step);
    g_autofree char *path =
        step->type == STEP_SHOW ? lesson_file(lesson, step_setting(step, "file", 0)) : NULL;
    g_auto(GStrv) lines = path ? excerpt_of(path, step_setting(step, "from", 0),
                                            step_setting(step, "to", 0), NULL, &(int){0})
                               : NULL;
    return path && !lines ? phrase("%s does not have the texts of from and to, in that order",
                                   step_setting(step, "file", 0))
                          : (struct phrase){""};
}

struct phrase step_check(const struct lesson *lesson, const struct lesson_step *step, int *line)
{
    FOR_EACH_IN (const struct setting, setting, step->settings) {
        struct phrase problem = !is_among(rules[step->type].allowed, setting->name)
                                    ? phrase("this step has no setting '%s'; it takes: %s",
                                             setting->name, rules[step->type].allowed)
                                    : check_value(lesson, step, setting);
        if (*problem.text) {
            *line = setting->line;
            return problem;
        }
    }
    g_auto(GStrv) needed = g_strsplit(rules[step->type].needed, " ", -1);
    for (char **name = needed; *name; name++)
        if (!step_setting(step, *name, 0))
            return phrase("this step needs the setting '%s'", *name);
    return step->type == STEP_EXERCISE ? check_cases(step, line) : check_whole(lesson, step);
}
