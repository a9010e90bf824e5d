#include "checker/dependences.h"

#include "checker/statements.h"

#define QUOTED_TEXT "\"(?:[^\"\\\\\\n]|\\\\.)*\"|'(?:[^'\\\\\\n]|\\\\.)*'|"
#define COUNTING_HEAD \
    "\\bfor *\\([^;()]*;\\s*\\w+\\s*[<>]=?((?!->)[^;&|[])*;[^;()]*(\\+\\+|--|=)[^;()]*\\)"
#define BLANK_IN_C QUOTED_TEXT "(?s:/\\*.*?\\*/)|//.*|" COUNTING_HEAD
#define BLANK_IN_FORTRAN QUOTED_TEXT "!.*"
#define ASSIGNED "(?|(\\w+)(?:\\[[^=]*\\])?\\s*(?:[-+*/|&]?=(?!=)|\\+\\+)|memcpy\\W+(\\w+))"
#define GUARD "\\b(if|switch) *(\\((?:[^()]|(?2))*\\))\\s*(\\{|then)?$"
#define USED "^(?!\\s*(int|long|float|double)\\b[^(]*,\\s*@).*([=(]|return).*@(?!\\s*=[^=])"

struct statement {
    char *text;
    int last_line;
    bool depends;
};

static gboolean blank(const GMatchInfo *match, GString *out, gpointer unused)
{
    (void)unused;
    g_autofree char *text = g_match_info_fetch(match, 0);
    g_string_append(out, g_strcanon(text, "\n", ' '));
    return false;
}

static void statement_clear(void *statement)
{
    g_free(((struct statement *)statement)->text);
}

static GArray *statements_of(const struct trace *trace, uint32_t site)
{
    const struct source *source = trace_source_at(trace, site, &(int){0});
    if (!source)
        return NULL;
    bool is_fortran = site_is_in_fortran(trace, site);
    g_autoptr(GRegex) blanks = g_regex_new(is_fortran ? BLANK_IN_FORTRAN : BLANK_IN_C,
                                           G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    g_autofree char *text = g_strjoinv("\n", source->lines),
                    *code = g_regex_replace_eval(blanks, text, -1, 0, 0, blank, NULL, NULL),
                    *folded = is_fortran && code ? g_ascii_strdown(code, -1) : NULL;
    if (!code)
        return NULL;
    g_auto(GStrv) lines = g_strsplit(folded ? folded : code, "\n", 0);
    GArray *statements = g_array_new(false, false, sizeof(struct statement));
    g_array_set_clear_func(statements, statement_clear);
    g_autoptr(GString) joined = g_string_new("");
    for (int line = 0, depth = 0; lines[line]; line++) {
        for (const char *at = lines[line]; *at; at++)
            depth += (*at == '(') - (*at == ')');
        g_string_append(joined, g_strchomp(lines[line]));
        if (lines[line + 1] &&
            (joined->len == 0 || depth > 0 || code_matches(joined->str, "[&|=]$")))
            continue;
        g_array_append_val(statements,
                           ((struct statement){g_strdup(joined->str), line + 1, false}));
        g_string_truncate(joined, 0);
        depth = 0;
    }
    return statements;
}

struct flow {
    GArray *statements;
    GHashTable *names; /* that have been followed */
};

static void follow_name(struct flow *self, const char *name);

static struct statement *statement_at(const struct flow *self, guint index)
{
    return &g_array_index(self->statements, struct statement, index);
}

static void follow_statement(struct flow *self, guint index)
{
    struct statement *statement = statement_at(self, index);
    if (statement->depends)
        return;
    statement->depends = true;
    g_autoptr(GRegex) assigned = g_regex_new(ASSIGNED, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(assigned, statement->text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        follow_name(self, name);
    }
    /* What a condition guards is the next statement, and those that are indented further. */
    if (!code_matches(statement->text, GUARD))
        return;
    size_t indent = strspn(statement->text, " \t");
    for (guint next = index + 1; next < self->statements->len; next++) {
        const char *text = statement_at(self, next)->text;
        if (next > index + 1 && strspn(text, " \t") <= indent && !code_matches(text, "\\belse\\b"))
            break;
        follow_statement(self, next);
    }
}

static void follow_name(struct flow *self, const char *name)
{
    if (!g_hash_table_add(self->names, g_strdup(name)))
        return;
    for (guint i = 0; i < self->statements->len; i++)
        if (strstr(statement_at(self, i)->text, name) &&
            text_matches(statement_at(self, i)->text, USED, name))
            follow_statement(self, i);
}

/* From a name, from a line, or with neither from everything. */
static char *code_from(const struct trace *trace, uint32_t site, const char *name, int line)
{
    g_autoptr(GArray) statements = statements_of(trace, site);
    if (!statements)
        return NULL;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct flow flow = {statements, names};
    guint first = 0;
    BISECT(first, statements->len, statement_at(&flow, first)->last_line < line);
    if (name)
        follow_name(&flow, name);
    else if (line && first < statements->len)
        follow_statement(&flow, first);
    GString *code = g_string_new("");
    FOR_EACH_IN (const struct statement, statement, statements)
        if (statement->depends || (!name && !line))
            g_string_append_printf(code, "%s\n", statement->text);
    return g_string_free(code, false);
}

char *code_of_file(const struct trace *trace, uint32_t site)
{
    return code_from(trace, site, NULL, 0);
}

char *code_depending_on_site(const struct trace *trace, uint32_t site)
{
    int line = 0;
    trace_source_at(trace, site, &line);
    return code_from(trace, site, NULL, line);
}

char *code_depending_on_name(const struct trace *trace, uint32_t site, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    return code_from(trace, site, site_is_in_fortran(trace, site) ? folded : name, 0);
}
