/* The part of a source file that a lesson shows. */
#include "base/tools/text.h"
#include "launcher/build/python.h"
#include "lessons/engine/comments.h"
#include "lessons/engine/lesson.h"

/* An example's opening comment gives its verdict away. */
static int after_opening_comment(const char *path, char **lines)
{
    int line = 0;
    if (is_python_source(path)) {
        while (lines[line] && *lines[line] == '#')
            line++;
        return line;
    }
    if (!lines[0] || !g_str_has_prefix(lines[0], "/*"))
        return 0;
    while (lines[line + 1] && !strstr(lines[line], "*/"))
        line++;
    return line + 1;
}

/* The last of the following lines that only close a brace which these have opened. */
static int with_closing_braces(char **lines, int first, int last)
{
    int depth = 0;
    for (int line = first; line <= last; line++)
        for (const char *letter = lines[line]; *letter; letter++)
            depth = MAX(0, depth + (*letter == '{') - (*letter == '}'));
    while (depth-- > 0 && lines[last + 1] &&
           g_regex_match_simple("^ *};? *$", lines[last + 1], 0, 0))
        last++;
    return last;
}

static char **cut(const char *path, const char *from, const char *to, bool closes_braces,
                  GHashTable *comments, int *first_line)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    g_auto(GStrv) lines = text_split_lines(text);
    int count = (int)g_strv_length(lines), first = after_opening_comment(path, lines), last;
    while (first < count && (from ? !strstr(lines[first], from) : !*lines[first]))
        first++;
    for (last = to ? first : count - 1; to && last < count && !strstr(lines[last], to);)
        last++;
    if (first >= count || last >= count)
        return NULL;
    while (last > first && !*lines[last])
        last--;
    if (closes_braces)
        last = with_closing_braces(lines, first, last);
    g_autofree char *clean = g_strjoinv("\n", lines),
                    *translated = comments_translate(comments, path, clean);
    g_strfreev(lines);
    lines = g_strsplit(translated, "\n", -1);
    size_t indent = text_common_indent(lines + first, last - first + 1);
    char **shown = g_new0(char *, (size_t)(last - first) + 2);
    for (int line = first; line <= last; line++)
        shown[line - first] = g_strdup(lines[line] + MIN(indent, strlen(lines[line])));
    *first_line = first + 1;
    return shown;
}

char **excerpt_of(const char *path, const char *from, const char *to, GHashTable *comments,
                  int *first_line)
{
    return cut(path, from, to, true, comments, first_line);
}

char **lines_between(const char *path, const char *from, const char *to)
{
    return cut(path, from, to, false, NULL, &(int){0});
}
