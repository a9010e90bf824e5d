#include "lessons/engine/comments.h"

#include "base/tools/containers.h"
#include "base/tools/text.h"
#include "launcher/build/python.h"

/* A literal is matched too, since what looks like a comment in it is none. */
#define LITERAL "(\"(?:[^\"\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\n]|\\\\.)')"
#define COMMENT "/\\*(.*?)\\*/|//([^\r\n]*)"
#define PYTHON_LITERAL \
    "(\"\"\".*?\"\"\"|'''.*?'''|\"(?:[^\"\\\\\n]|\\\\.)*+\"|'(?:[^'\\\\\n]|\\\\.)*+')"
#define PYTHON_COMMENT "()#([^\r\n]*)"
#define SPACE "[ \t\r\n]+"

enum { GROUP_BLOCK = 2, GROUP_LINE };

static GRegex *pattern_of(const char *text)
{
    return g_regex_new(text, G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
}

static GRegex *comments_of(const char *file)
{
    return pattern_of(is_python_source(file) ? PYTHON_LITERAL "|" PYTHON_COMMENT
                                             : LITERAL "|" COMMENT);
}

/* On one line, without the stars that begin its others. */
static char *text_in(const char *comment)
{
    g_autoptr(GRegex) space = pattern_of("[ \t\r]*\n[ \t\r\n]*\\*?[ \t]*|[ \t]+");
    return g_strstrip(g_regex_replace_literal(space, comment, -1, 0, " ", 0, NULL));
}

struct phrase comments_read(GHashTable **comments, const char *block, int *line)
{
    if (!*comments)
        *comments = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(block, "\n", -1);
    for (char **at = lines; *at; at++) {
        ++*line;
        if (!*g_strstrip(*at))
            continue;
        if (!at[1] || !*g_strstrip(at[1]) || strstr(at[1], "*/") || g_str_has_suffix(at[1], "\\"))
            return phrase("a comment's text needs its translation on the next line, both without "
                          "the marks of a comment");
        g_hash_table_insert(*comments, text_in(*at), g_strdup(at[1]));
        at++;
        ++*line;
    }
    return (struct phrase){""};
}

bool has_known_comments(const char *file)
{
    return is_python_source(file) || language_of(file) == LANGUAGE_C ||
           language_of(file) == LANGUAGE_CXX || g_str_has_suffix(file, ".h") ||
           g_str_has_suffix(file, ".hpp");
}

/* NULL for a literal. */
static char *text_matched(const GMatchInfo *match)
{
    g_autofree char *whole = g_match_info_fetch(match, 0),
                    *inside = g_match_info_fetch(match, g_str_has_prefix(whole, "/*") ? GROUP_BLOCK
                                                                                      : GROUP_LINE);
    return strchr("/#", *whole) ? text_in(inside ? inside : "") : NULL;
}

/* In as many lines as the original, each of which begins as that one's last does. */
static void add_block(GString *code, const char *original, const char *translation)
{
    guint count = 1;
    for (const char *letter = original; *letter; letter++)
        count += *letter == '\n';
    const char *last = count > 1 ? strrchr(original, '\n') + 1 : "";
    g_autoptr(GPtrArray) rows = text_wrap("", translation, 0);
    for (int width = text_width(translation) / (int)count + 1; count > 1; width++) {
        g_ptr_array_unref(rows);
        if ((rows = text_wrap("", translation, width))->len <= count)
            break;
    }
    g_string_append(code, "/*");
    for (guint i = 0; i < count; i++) {
        if (i > 0)
            g_string_append_printf(code, "\n%.*s*", (int)strspn(last, " \t"), last);
        if (i < rows->len)
            g_string_append_printf(code, " %s", (char *)rows->pdata[i]);
    }
    g_string_append(code, " */");
}

static gboolean replace(const GMatchInfo *match, GString *code, void *comments)
{
    g_autofree char *whole = g_match_info_fetch(match, 0), *text = text_matched(match);
    const char *translation = text ? g_hash_table_lookup(comments, text) : NULL;
    if (!translation)
        g_string_append(code, whole);
    else if (!g_str_has_prefix(whole, "/*"))
        g_string_append_printf(code, "%s %s", *whole == '#' ? "#" : "//", translation);
    else
        add_block(code, whole, translation);
    return false;
}

char *comments_translate(GHashTable *comments, const char *file, const char *code)
{
    g_autoptr(GRegex) pattern = comments_of(file);
    char *translated =
        comments ? g_regex_replace_eval(pattern, code, -1, 0, 0, replace, comments, NULL) : NULL;
    return translated ? translated : g_strdup(code);
}

GPtrArray *comments_lacking(GHashTable *comments, const char *file, const char *code)
{
    GPtrArray *lacking = words_new();
    g_autoptr(GRegex) pattern = comments_of(file);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *text = text_matched(match);
        if (text && g_regex_match_simple("\\b[A-Za-z][a-z]{2,}\\b", text, G_REGEX_RAW, 0) &&
            !(comments && g_hash_table_contains(comments, text)))
            g_ptr_array_add(lacking, g_steal_pointer(&text));
    }
    return lacking;
}

char *code_bare(const char *file, const char *code)
{
    g_autoptr(GRegex) layout =
        pattern_of(is_python_source(file) ? PYTHON_LITERAL "|" PYTHON_COMMENT "|" SPACE
                                          : LITERAL "|" COMMENT "|" SPACE);
    char *bare = g_regex_replace(layout, code, -1, 0, "\\1", 0, NULL);
    return bare ? bare : g_strdup("");
}
