/* The student's own copy of an exercise's files. */
#include <errno.h>

#include "base/tools/words.h"
#include "lessons/engine/comments.h"
#include "lessons/engine/exercise.h"
#include "lessons/engine/progress.h"

static char *copy_path(const char *folder, const char *name)
{
    return g_build_filename(folder, basename(name), NULL);
}

/* A file that is there already is the student's, whatever it holds. */
static void copy_missing(const struct lesson *lesson, const GPtrArray *names, const char *folder,
                         struct phrase *problem)
{
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *path = copy_path(folder, name);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(GBytes) data = exercise_file(lesson, name, problem);
        g_autoptr(GError) error = NULL;
        gsize bytes;
        const char *contents = g_bytes_get_data(data, &bytes);
        if (!failed(problem) && (g_mkdir_with_parents(folder, 0777) != 0 ||
                                 !g_file_set_contents(path, contents, (gssize)bytes, &error)))
            fail(problem,
                 phrase("cannot write '%s': %s; --folder names another place for exercises", path,
                        error ? error->message : strerror(errno)));
    }
}

GBytes *exercise_file(const struct lesson *lesson, const char *name, struct phrase *problem)
{
    g_autoptr(GBytes) data = lesson_data(lesson, name, problem);
    if (failed(problem) || !lesson->comments || !has_known_comments(name))
        return g_steal_pointer(&data);
    char *translated = comments_translate(lesson->comments, name, g_bytes_get_data(data, NULL));
    return g_bytes_new_take(translated, strlen(translated));
}

char *exercise_copy(const struct exercise *exercise, const char *work_folder,
                    struct phrase *problem)
{
    g_autofree char *identity = lesson_identity(exercise->lesson),
                    *usual = g_build_filename(g_get_home_dir(), "mpisim-course", NULL),
                    *top = g_canonicalize_filename(work_folder ? work_folder : usual, NULL);
    char *folder = g_build_filename(top, identity, NULL);
    copy_missing(exercise->lesson, exercise->start, folder, problem);
    copy_missing(exercise->lesson, exercise->given, folder, problem);
    return folder;
}

static bool has_file(const GPtrArray *names, const char *name)
{
    FOR_EACH_POINTER (const char, listed, names)
        if (strcmp(basename(listed), name) == 0)
            return true;
    return false;
}

GPtrArray *exercise_own_files(const struct exercise *exercise, const char *folder)
{
    GPtrArray *paths = words_new(), *headers = words_new();
    FOR_EACH_POINTER (const char, name, exercise->start)
        g_ptr_array_add(paths, copy_path(folder, name));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_regex_match_simple("^[^.].*\\.(h|hpp|py)$", name, 0, 0) &&
            !has_file(exercise->start, name) && !has_file(exercise->given, name))
            g_ptr_array_add(headers, copy_path(folder, name));
    g_ptr_array_sort(headers, text_compare_pointed);
    g_ptr_array_extend_and_steal(paths, headers);
    return paths;
}

/* The copy's comments may be in any language. */
static bool differ_in_code(const char *name, const char *given, const char *own)
{
    g_autofree char *one = code_bare(name, given), *other = code_bare(name, own);
    return strcmp(one, other) != 0;
}

const char *exercise_changed_file(const struct exercise *exercise, const char *folder)
{
    FOR_EACH_POINTER (const char, name, exercise->given) {
        g_autofree char *original = lesson_file(exercise->lesson, name),
                        *copy = copy_path(folder, name), *given = NULL, *own = NULL;
        gsize given_bytes, own_bytes;
        if (original && g_file_get_contents(original, &given, &given_bytes, NULL) &&
            g_file_get_contents(copy, &own, &own_bytes, NULL) &&
            (has_known_comments(name)
                 ? differ_in_code(name, given, own)
                 : given_bytes != own_bytes || memcmp(given, own, own_bytes) != 0))
            return name;
    }
    return NULL;
}
