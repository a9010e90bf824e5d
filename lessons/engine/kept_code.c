/* The parts of its start files that an exercise says must stay as they are. */
#include "lessons/engine/comments.h"
#include "lessons/engine/comparison.h"

#define UP_TO " ... "

static char *bare_code(const char *file, char **lines)
{
    g_autofree char *text = g_strjoinv("\n", lines);
    return code_bare(file, text);
}

char *kept_code(const struct lesson *lesson, const struct lesson_step *step, const char *keeps)
{
    g_auto(GStrv) ends = g_strsplit(keeps, UP_TO, 2);
    g_autoptr(GPtrArray) names = step_files(lesson, step, "start");
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *path = lesson_file(lesson, name);
        g_auto(GStrv) lines = path ? lines_between(path, ends[0], ends[ends[1] != NULL]) : NULL;
        if (lines)
            return bare_code(path, lines);
    }
    return NULL;
}

static bool has_code(const struct trace *trace, const char *code)
{
    FOR_EACH_POINTER (const struct source, source, trace->sources) {
        g_autofree char *bare = source->lines ? bare_code(source->name, source->lines) : NULL;
        if (bare && strstr(bare, code))
            return true;
    }
    return false;
}

struct phrase compare_kept_code(const struct lesson *lesson, const struct lesson_step *step,
                                const struct trace *trace)
{
    const char *keeps;
    for (int i = 0; (keeps = step_setting(step, "keeps", i)); i++) {
        g_autofree char *code = kept_code(lesson, step, keeps);
        if (!has_code(trace, code))
            return phrase("The exercise asks you to leave this code as it was given: %s", keeps);
    }
    return (struct phrase){""};
}
