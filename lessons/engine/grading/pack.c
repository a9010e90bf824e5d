#include "lessons/engine/grading/pack.h"

#include "base/tools/folder.h"
#include "base/tools/text.h"
#include "base/tools/words.h"
#include "lessons/engine/grading/hand_ins.h"
#include "lessons/engine/python_files.h"

struct pack {
    const struct lesson *lesson;
    GHashTable *files;
    GPtrArray *secrets; /* names of the lesson's files */
    struct phrase *problem;
};

static bool is_secret(const struct pack *self, const char *name)
{
    g_autofree char *path = lesson_file(self->lesson, name);
    FOR_EACH_POINTER (const char, secret, self->secrets) {
        g_autofree char *other = lesson_file(self->lesson, secret);
        if (path && other && is_same_file(path, other))
            return true;
    }
    return false;
}

/* Any other word is passed over, and so are the examples, which students have. */
static void add_file(struct pack *self, const char *name)
{
    g_autofree char *path = g_build_filename(self->lesson->folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_hash_table_contains(self->files, name))
        g_hash_table_insert(self->files, g_strdup(name),
                            lesson_data(self->lesson, name, self->problem));
}

static void add_listed(struct pack *self, const struct lesson_step *step, const char *setting)
{
    g_autoptr(GPtrArray) names = step_files(self->lesson, step, setting);
    FOR_EACH_POINTER (const char, name, names)
        add_file(self, name);
}

/* Puts the exercise's new settings in the place of its old lines. */
static void rewrite_exercise(struct pack *self, const struct lesson_step *step, char **lines)
{
    g_autoptr(GRand) random = g_rand_new();
    struct exercise *exercise = exercise_new(self->lesson, step, random);
    g_autofree char *settings = exercise_as_data(exercise, self->files, self->problem);
    exercise_free(exercise);
    for (guint i = 0; settings && i < step->settings->len; i++) {
        g_free(lines[step->line + (int)i]);
        lines[step->line + (int)i] = g_strdup(i == 0 ? settings : "");
    }
    add_listed(self, step, "start");
    add_listed(self, step, "given");
}

static void add_text(struct pack *self)
{
    g_autofree char *name = g_path_get_basename(self->lesson->path), *text = NULL;
    g_file_get_contents(self->lesson->path, &text, NULL, NULL);
    g_auto(GStrv) lines = text_split_lines(text ? text : "");
    for (char **line = lines; *line; line++) {
        g_autofree char *bare = *line;
        *line = g_strconcat(bare, line[1] ? "\n" : "", NULL);
    }
    FOR_EACH_IN (const struct lesson_step, step, self->lesson->steps)
        if (step->type == STEP_EXERCISE && !failed(self->problem))
            rewrite_exercise(self, step, lines);
    char *whole = g_strjoinv("", lines);
    g_hash_table_insert(self->files, g_strdup(name), g_bytes_new_take(whole, strlen(whole)));
    add_file(self, "ja.md");
    add_file(self, "ru.md");
}

static void add_step_files(struct pack *self, const struct lesson_step *step)
{
    g_autoptr(GPtrArray) names = step_files(self->lesson, step, "file");
    for (int i = 0; step_command(step, i); i++)
        words_append(names, step_command(step, i)->value);
    FOR_EACH_POINTER (const char, name, names) {
        if (is_secret(self, name) && !g_hash_table_contains(self->files, name))
            fail(self->problem,
                 phrase("%s:%d: %s", self->lesson->path, step->line,
                        phrase("this step needs %s, which students are not to have", name).text));
        add_file(self, name);
    }
}

static bool is_imported_in(GBytes *text, const char *name)
{
    g_autofree char *code = g_strndup(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    return python_imports(code, name);
}

/* Another program may be another solution, so it counts only where a file includes it. */
static bool is_mentioned(const struct pack *self, const char *name)
{
    g_autofree char *plain = g_regex_escape_string(name, -1),
                    *pattern = is_program_source(name)
                                   ? g_strdup_printf("(?i:include)\\s*[\"']%s[\"']", plain)
                                   : g_strdup_printf("(?<![\\w.-])%s(?![\\w-]|\\.\\w)", plain);
    g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GList) texts = g_hash_table_get_values(self->files);
    for (const GList *text = texts; text; text = text->next)
        if (g_bytes_get_size(text->data) > 0 &&
            (g_regex_match_full(mention, g_bytes_get_data(text->data, NULL),
                                (gssize)g_bytes_get_size(text->data), 0, 0, NULL, NULL) ||
             is_imported_in(text->data, name)))
            return true;
    return false;
}

/* Headers, data and pictures. What nothing mentions is the lecturer's own. */
static void add_mentioned_files(struct pack *self)
{
    g_autoptr(GPtrArray) names = folder_list(self->lesson->folder);
    for (guint before = 0; before < g_hash_table_size(self->files);) {
        before = g_hash_table_size(self->files);
        FOR_EACH_POINTER (const char, name, names)
            if (!is_litter(name) && !is_secret(self, name) && is_mentioned(self, name))
                add_file(self, name);
    }
}

static void forbid_leaving(void *name, void *contents, void *problem)
{
    (void)contents;
    if (g_regex_match_simple("^/|(^|/)\\.\\./", name, G_REGEX_RAW, 0))
        fail(problem,
             phrase("%s lies outside the lesson's folder, so it cannot be packed", (char *)name));
}

GHashTable *pack_make(const struct lesson *lesson, struct phrase *problem)
{
    g_autoptr(GPtrArray) secrets = lesson_secrets(lesson);
    struct pack self = {
        lesson,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        secrets, problem};
    add_text(&self);
    FOR_EACH_IN (const struct lesson_step, step, lesson->steps)
        add_step_files(&self, step);
    add_mentioned_files(&self);
    g_hash_table_foreach(self.files, forbid_leaving, problem);
    return self.files;
}
