/* A finding as lines of text, for the terminal and for the viewer. */
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "checker/checker.h"

enum {
    MOST_UNFOLDED = 4, /* places of one line that differ in their details */
    SHOWN_BEFORE_FOLD = 2,
    MOST_ENTRIES = 16,
    MOST_FINDINGS = 10,
    LONGEST_STATEMENT_LINES = 4,
    WIDEST_LABEL = 16,
};

static void clear_line(void *line)
{
    g_free(((struct text_line *)line)->text);
}

GArray *text_lines_new(void)
{
    return array_of(sizeof(struct text_line), clear_line);
}

void text_lines_add(GArray *lines, enum tone tone, const char *label, const char *text, int width)
{
    g_autoptr(GPtrArray) wrapped = text_wrap(label, text, width);
    for (guint i = 0; i < wrapped->len; i++)
        g_array_append_vals(lines, &(struct text_line){tone, g_strdup(wrapped->pdata[i])}, 1);
}

void text_lines_add_phrase(GArray *lines, enum tone tone, const char *label,
                           const char *phrase_text, int width)
{
    g_autofree char *text = text_of(phrase_text);
    if (*text)
        text_lines_add(lines, tone, label, text, width);
}

/* The place's line, and those after it while a parenthesis is open. */
static char *statement_at(const struct trace *trace, uint32_t site, const char *call)
{
    int line = 0, open = 0;
    const struct source *source = trace_source_at(trace, site, &line);
    if (!source || line > source->line_count)
        return g_strdup(call);
    GString *statement = g_string_new("");
    for (int i = line - 1;
         i < MIN(source->line_count, line - 1 + LONGEST_STATEMENT_LINES) && (i < line || open > 0);
         i++) {
        g_autofree char *part = g_strstrip(g_strdup(source->lines[i]));
        g_string_append_printf(statement, "%s%s", i < line ? "" : " ", part);
        for (const char *at = part; *at; at++)
            open += (*at == '(') - (*at == ')');
    }
    return g_string_free(statement, false);
}

char *code_at(const struct trace *trace, uint32_t site, const char *call)
{
    struct phrase location = trace_location(trace, site);
    g_autofree char *statement = statement_at(trace, site, call);
    return g_strconcat(location.text, *location.text && *statement ? "   " : "", statement, NULL);
}

/* One or more places that are shown as one. */
struct entry {
    const struct place *place;
    GArray *ranks;
    bool stands_for_others; /* whose details differ */
};

static bool same_details(const struct place *first, const struct place *second)
{
    bool same = first->details->len == second->details->len;
    for (guint i = 0; same && i < first->details->len; i++)
        same = strcmp(first->details->pdata[i], second->details->pdata[i]) == 0;
    return same;
}

static bool same_line(const struct place *first, const struct place *second)
{
    return first->site == second->site && strcmp(first->call, second->call) == 0 &&
           strcmp(first->likewise, second->likewise) == 0;
}

static void add_rank(struct entry *entry, int rank)
{
    guint at = entry->ranks->len;
    while (at > 0 && g_array_index(entry->ranks, int, at - 1) > rank)
        at--;
    if (at == 0 || g_array_index(entry->ranks, int, at - 1) != rank)
        g_array_insert_val(entry->ranks, at, rank);
}

/* Too many different entries for one line: all but the first few become one. */
static void fold_line(GArray *entries, const struct place *place)
{
    struct entry *folded = NULL;
    for (guint i = 0, seen = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        if (!same_line(entry->place, place) || seen++ < SHOWN_BEFORE_FOLD)
            continue;
        if (!folded) {
            folded = entry;
            folded->stands_for_others = true;
            continue;
        }
        for (guint j = 0; j < entry->ranks->len; j++)
            add_rank(folded, g_array_index(entry->ranks, int, j));
        g_array_remove_index(entries, i--);
    }
}

static void add_to_entries(GArray *entries, const struct place *place)
{
    int on_same_line = 0;
    FOR_EACH_IN (struct entry, entry, entries) {
        if (!same_line(entry->place, place))
            continue;
        if (entry->stands_for_others || same_details(entry->place, place)) {
            add_rank(entry, place->rank);
            return;
        }
        on_same_line++;
    }
    struct entry entry = {place, g_array_new(false, false, sizeof(int)), false};
    add_rank(&entry, place->rank);
    g_array_append_val(entries, entry);
    if (on_same_line == MOST_UNFOLDED)
        fold_line(entries, place);
}

static void clear_entry(void *entry)
{
    g_array_unref(((struct entry *)entry)->ranks);
}

static char *label_of(const struct entry *entry)
{
    return text_of(named_ranks_phrase((const int *)entry->ranks->data, entry->ranks->len).text);
}

static void render_entry(GArray *lines, const struct trace *trace, const struct entry *entry,
                         int label_width, int width)
{
    const struct place *place = entry->place;
    g_autofree char *label = label_of(entry), *code = code_at(trace, place->site, place->call);
    g_autofree char *start =
        g_strdup_printf("  %s%*s  ", label, MAX(0, label_width - text_width(label)), "");
    g_autofree char *indent = g_strnfill((gsize)label_width + 4, ' ');
    bool has_code = *code;
    if (has_code || place->details->len == 0)
        text_lines_add(lines, TONE_CODE, start, g_strchomp(code), width);
    if (entry->stands_for_others)
        text_lines_add_phrase(lines, TONE_PLAIN, has_code ? indent : start,
                              *place->likewise ? place->likewise : phrase("likewise").text, width);
    for (guint i = 0; i < place->details->len && !entry->stands_for_others; i++)
        text_lines_add_phrase(lines, TONE_PLAIN, has_code || i > 0 ? indent : start,
                              place->details->pdata[i], width);
}

static bool has_advice(const struct finding *finding)
{
    return *finding->why || *finding->fix || finding->counts;
}

void text_lines_add_advice(GArray *lines, const char *word, const char *phrase_text, int width)
{
    g_autofree char *label = g_strdup_printf("  %s:  ", word);
    text_lines_add_phrase(lines, TONE_PLAIN, label, phrase_text, width);
}

static struct phrase counts_phrase(const struct finding *finding)
{
    g_autoptr(GString) list = g_string_new("");
    FOR_EACH_IN (int, ranks, finding->counts)
        g_string_append_printf(list, "%s%d", list->len ? ", " : "", *ranks);
    return finding->counts->len > 1 && finding->places->len > 0
               ? phrase("with -n %s; shown here for -n %d", list->str, finding->shown_count)
               : phrase("with -n %s", list->str);
}

void finding_render(GArray *lines, const struct trace *trace, const struct finding *finding,
                    int width)
{
    g_autofree char *heading = g_strdup_printf("%s[%s]: ", _(severity_names[finding->severity]),
                                               finding_kind_names[finding->kind]);
    text_lines_add_phrase(lines, (enum tone)(TONE_ERROR + finding->severity), heading,
                          finding->message, width);

    g_autoptr(GArray) entries = array_of(sizeof(struct entry), clear_entry);
    for (guint i = 0; i < finding->places->len; i++)
        add_to_entries(entries, finding->places->pdata[i]);
    int label_width = 0;
    for (guint i = 0; i < MIN(entries->len, MOST_ENTRIES); i++) {
        g_autofree char *label = label_of(&g_array_index(entries, struct entry, i));
        label_width = MAX(label_width, MIN(text_width(label), WIDEST_LABEL));
    }
    if (entries->len > 0)
        text_lines_add(lines, TONE_PLAIN, "", "", 0);
    for (guint i = 0; i < MIN(entries->len, MOST_ENTRIES); i++)
        render_entry(lines, trace, &g_array_index(entries, struct entry, i), label_width, width);
    if (entries->len > MOST_ENTRIES)
        text_lines_add_phrase(
            lines, TONE_PLAIN, "  ",
            phrase("and %d more, which --report lists", (int)entries->len - MOST_ENTRIES).text,
            width);
    if (has_advice(finding))
        text_lines_add(lines, TONE_PLAIN, "", "", 0);
    if (finding->counts)
        text_lines_add_advice(lines, _("when"), counts_phrase(finding).text, width);
    text_lines_add_advice(lines, _("why"), finding->why, width);
    text_lines_add_advice(lines, _("fix"), finding->fix, width);
    if (finding->cause) {
        g_autofree char *command = g_strconcat("mpisim explain ", finding->cause, NULL);
        text_lines_add_advice(lines, _("doc"), command, 0);
    }
}

int terminal_columns(FILE *out)
{
    struct winsize window = {0};
    if (ioctl(fileno(out), TIOCGWINSZ, &window) != 0 && g_getenv(WIDTH_VARIABLE))
        return (unsigned short)g_ascii_strtoull(g_getenv(WIDTH_VARIABLE), NULL, 10);
    return window.ws_col;
}

static bool lacks_lines(const struct finding *finding)
{
    bool has_call = false;
    FOR_EACH_POINTER (const struct place, place, finding->places) {
        if (place->site)
            return false;
        has_call |= *place->call != '\0';
    }
    return has_call && finding->severity != SEVERITY_NOTE;
}

void findings_print(FILE *out, const struct trace *trace, const char *view_arguments)
{
    g_autoptr(GArray) lines = text_lines_new();
    for (guint i = 0; i < MIN(trace->findings->len, MOST_FINDINGS); i++) {
        const struct finding *finding = trace->findings->pdata[i];
        if (i > 0)
            text_lines_add(lines, TONE_PLAIN, "", "", 0);
        finding_render(lines, trace, finding, terminal_columns(out));
        if ((i == 0 || finding->replay) && view_arguments && finding->severity != SEVERITY_NOTE) {
            g_autoptr(GString) view_command = g_string_new("mpisim view ");
            if (finding->replay)
                g_string_append_printf(view_command, "--replay %s ", finding->replay);
            if (finding->counts)
                g_string_append_printf(view_command, "-n %d ", finding->shown_count);
            g_string_append(view_command, view_arguments);
            if (!has_advice(finding))
                text_lines_add(lines, TONE_PLAIN, "", "", 0);
            text_lines_add_advice(lines, _("see"), view_command->str, 0);
        }
    }
    if (trace->findings->len > 0 && trace->sites->len <= 1 && lacks_lines(*trace->findings->pdata))
        text_lines_add_phrase(lines, TONE_PLAIN, "\n",
                              phrase("mpisim: the lines of these calls are not known; to see them, "
                                     "compile with -g, or give the source files")
                                  .text,
                              0);
    if (trace->findings->len > MOST_FINDINGS)
        text_lines_add_phrase(
            lines, TONE_PLAIN, "\n",
            phrase("and %d more, which --report lists", (int)trace->findings->len - MOST_FINDINGS)
                .text,
            0);
    text_lines_print(out, lines);
}

void text_lines_print(FILE *out, const GArray *lines)
{
    static const char *const colours[TONE_COUNT] = {"", "\033[1;31m", "\033[1;33m", "\033[1;36m",
                                                    "\033[1m"};
    bool is_coloured =
        isatty(fileno(out)) && !g_getenv("NO_COLOR") && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    /* One write, so that the findings of ranks that report by themselves do not interleave. */
    g_autoptr(GString) text = g_string_new("");
    FOR_EACH_IN (const struct text_line, line, lines) {
        bool has_colour = is_coloured && line->tone != TONE_PLAIN;
        g_string_append_printf(text, "%s%s%s\n", has_colour ? colours[line->tone] : "", line->text,
                               has_colour ? "\033[0m" : "");
    }
    fputs(text->str, out);
}
