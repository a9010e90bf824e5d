#include "lessons/engine/exercise.h"

#include "base/tools/words.h"
#include "lessons/engine/python_files.h"
#include "lessons/engine/requirement.h"

enum { LEAST_RANDOM = 2, MOST_RANDOM = 999 };

/* Only a count of executions ends the search, so that a busy machine tries the same ones. */
#define CHECK_OPTIONS "--max-executions 30"

static char *with_numbers(const char *text, GRand *random)
{
    g_auto(GStrv) parts = g_strsplit(text, "RANDOM", -1);
    GString *result = g_string_new(parts[0]);
    for (char **part = parts + (*parts != NULL); *part; part++)
        g_string_append_printf(result, "%d%s",
                               g_rand_int_range(random, LEAST_RANDOM, MOST_RANDOM + 1), *part);
    return g_string_free(result, false);
}

static struct exercise_case *case_new(struct lesson_step step, GRand *random)
{
    const char *input = step_setting(&step, "input", 0), *points = step_setting(&step, "points", 0),
               *tier;
    struct exercise_case *self = g_new0(struct exercise_case, 1);
    self->step = step;
    self->arguments = with_numbers(step_setting(&step, "case", 0), random);
    self->input = input ? with_numbers(input, random) : NULL;
    self->points = points ? g_ascii_strtod(points, NULL) : 1;
    self->is_hidden = g_strcmp0(step_setting(&step, "hidden", 0), "yes") == 0;
    double more;
    for (int i = 0; (tier = step_setting(&step, "tier", i)) && tier_parse(tier, &more); i++)
        self->points += more;
    return self;
}

static void case_free(void *freed)
{
    struct exercise_case *self = freed;
    g_array_unref(self->step.settings);
    g_free(self->arguments);
    g_free(self->input);
    g_free(self->expected.output);
    g_clear_pointer(&self->expected.results, g_ptr_array_unref);
    trial_free(self->expected.solution);
    g_free(self);
}

static bool is_among(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_hidden_words(GPtrArray *names, const struct lesson_step *step)
{
    for (int i = 0; step_setting(step, "case", i); i++) {
        struct lesson_step of = step_of_case(step, i);
        if (g_strcmp0(step_setting(&of, "hidden", 0), "yes") == 0)
            words_append(names, step_setting(&of, "case", 0));
        g_array_unref(of.settings);
    }
}

GPtrArray *lesson_secrets(const struct lesson *lesson)
{
    GPtrArray *names = words_new();
    FOR_EACH_IN (const struct lesson_step, step, lesson->steps) {
        g_ptr_array_extend_and_steal(names, step_files(lesson, step, "solution"));
        g_ptr_array_extend_and_steal(names, step_files(lesson, step, "output"));
        g_ptr_array_extend_and_steal(names, step_files(lesson, step, "result"));
        add_hidden_words(names, step);
    }
    return names;
}

static char *own_code(const struct exercise *self)
{
    struct answer solution = answer_of_lesson(self, "solution");
    GString *all = g_string_new("");
    FOR_EACH_POINTER (const char, path, solution.files) {
        g_autofree char *code = NULL;
        if (g_file_get_contents(path, &code, NULL, NULL))
            g_string_append(all, code);
    }
    answer_clear(&solution);
    return g_string_free(all, false);
}

/* Other programs may be other solutions, and a table may hold marks, so those must be mentioned. */
static void give_unlisted_files(struct exercise *self)
{
    g_autoptr(GPtrArray) secrets = lesson_secrets(self->lesson);
    g_autofree char *code = own_code(self);
    g_autoptr(GDir) listing = g_dir_open(self->lesson->folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = lesson_file(self->lesson, name),
                        *quoted = g_strdup_printf("\"%s\"", name);
        bool is_private =
            is_program_source(name) || *name == '.' ||
            g_regex_match_simple("~$|\\.(md|csv|json|xml|html|zip|bak|orig)$", name, 0, 0);
        if (path && !is_among(secrets, name) && !is_among(self->start, name) &&
            (!is_private || strstr(code, quoted) || python_imports(code, name)))
            words_add(self->given, "%s", name);
    }
    g_ptr_array_sort(self->given, text_compare_pointed);
}

struct exercise *exercise_new(const struct lesson *lesson, const struct lesson_step *step,
                              GRand *random)
{
    struct exercise *self = g_new(struct exercise, 1);
    *self = (struct exercise){lesson,
                              step,
                              g_ptr_array_new_with_free_func(case_free),
                              step_files(lesson, step, "start"),
                              step_files(lesson, step, "given"),
                              words_new(),
                              usual_limits};
    for (int i = 0; step_setting(step, "case", i); i++)
        g_ptr_array_add(self->cases, case_new(step_of_case(step, i), random));
    FOR_EACH_POINTER (const char, name, self->given)
        if (is_program_source(name))
            words_add(self->given_sources, "%s", basename(name));
    if (self->given->len == 0)
        give_unlisted_files(self);
    return self;
}

void exercise_free(struct exercise *self)
{
    g_ptr_array_unref(self->cases);
    g_ptr_array_unref(self->start);
    g_ptr_array_unref(self->given);
    g_ptr_array_unref(self->given_sources);
    g_free(self);
}

/* Python finds the other files by itself. The caller frees the name. */
static char *script_of(const struct exercise *exercise, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) all = words_new();
    FOR_EACH_POINTER (const char, name, exercise->given) {
        g_autofree char *path = lesson_file(exercise->lesson, name);
        words_add(all, "%s", path ? path : name);
    }
    FOR_EACH_POINTER (const char, path, paths)
        words_add(all, "%s", path);
    return g_strdup(python_script_among(all));
}

/* The given sources come first, since mpisim takes what follows a whole program as its arguments.
 */
struct answer answer_of_files(const struct exercise *exercise, GPtrArray *paths)
{
    GPtrArray *program = g_ptr_array_new();
    FOR_EACH_POINTER (const char, name, exercise->given_sources)
        if (!is_python_source(name))
            g_ptr_array_add(program, g_strdup(name));
    FOR_EACH_POINTER (const char, path, paths)
        if (language_of(path) != LANGUAGE_NONE && !is_among(program, basename(path)))
            g_ptr_array_add(program, g_strdup(basename(path)));
    if (program->len == 0)
        g_ptr_array_add(program, script_of(exercise, paths));
    g_ptr_array_add(program, NULL);
    return (struct answer){.files = paths, .program = (char **)g_ptr_array_free(program, false)};
}

static void add_paths(GPtrArray *paths, const struct exercise *exercise, const char *setting)
{
    g_autoptr(GPtrArray) names = step_files(exercise->lesson, exercise->step, setting);
    FOR_EACH_POINTER (const char, name, names) {
        char *path = lesson_file(exercise->lesson, name);
        g_ptr_array_add(paths, path ? path : g_strdup(name));
    }
}

/* A solution may use the start's headers, or have its own in their place. */
struct answer answer_of_lesson(const struct exercise *exercise, const char *setting)
{
    GPtrArray *paths = words_new(), *beneath = words_new();
    add_paths(paths, exercise, setting);
    add_paths(beneath, exercise, "start");
    struct answer answer = answer_of_files(exercise, paths);
    g_ptr_array_extend_and_steal(beneath, paths);
    answer.files = beneath;
    return answer;
}

void answer_clear(struct answer *answer)
{
    g_clear_pointer(&answer->files, g_ptr_array_unref);
    g_clear_pointer(&answer->program, g_strfreev);
}

struct trial_request exercise_request(const struct exercise *self, const struct exercise_case *of,
                                      const char *command, const struct answer *answer)
{
    return (struct trial_request){.lesson = self->lesson,
                                  .command = command,
                                  .arguments = of->arguments,
                                  .answer = answer,
                                  .given = self->given,
                                  .input = of->input,
                                  .options = strcmp(command, "check") == 0 ? CHECK_OPTIONS : NULL,
                                  .is_traced = strcmp(command, "view") != 0,
                                  .limits = self->limits};
}
