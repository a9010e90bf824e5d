/* The whole screen: title, timeline, sentence, source, queues, and the findings at the end. */
#include <string.h>

#include "checker/checker.h"
#include "model/units.h"
#include "visualizer/view.h"

enum {
    LEAST_COLUMNS = 60,
    LEAST_ROWS = 18,
    SENTENCE_ROWS = 4,
    LEAST_SOURCE_ROWS = 4,
    QUEUE_HEADING_ROWS = 2
};

static void draw_right(struct area area, enum style style, const char *text)
{
    canvas_text(area, 0, area.width - text_width(text), style, text);
}

static void draw_title(const struct trace *trace, struct area area)
{
    g_autofree char *setting = narrate_setting(trace);
    const struct finding *first = trace->findings->len ? trace->findings->pdata[0] : NULL;
    enum severity severity = first ? first->severity : SEVERITY_NOTE;
    g_autofree char *verdict = g_strdup_printf(" %s ", verdict_of(trace));
    canvas_fill(area, 0, STYLE_BAR);
    canvas_text(area, 0, 1, STYLE_BAR, setting);
    draw_right(area,
               severity == SEVERITY_ERROR     ? STYLE_ERROR
               : severity == SEVERITY_WARNING ? STYLE_WARNING
                                              : STYLE_GOOD,
               verdict);
}

static void draw_lines(struct area area, const GArray *lines, int first)
{
    static const enum style styles[TONE_COUNT] = {STYLE_PLAIN, STYLE_ERROR, STYLE_WARNING,
                                                  STYLE_CALL, STYLE_STRONG};
    for (int i = first; i < MIN((int)lines->len, first + area.height); i++) {
        const struct text_line *line = &g_array_index(lines, struct text_line, i);
        canvas_text(area, i - first, 0, styles[line->tone], line->text);
    }
}

static void draw_position(const struct view *view, struct area area)
{
    struct phrase time = duration_phrase(story_time_ns(view->story, view->cursor));
    g_autofree char *title = text_of(
        phrase("step %d of %d, at %s", (int)view->cursor, (int)story_last(view->story), time.text)
            .text);
    canvas_rule(area, title);
}

static void draw_sentence(const struct view *view, struct area area)
{
    g_autofree char *sentence = narrate(view->story, view->cursor);
    g_autoptr(GArray) lines = text_lines_new();
    text_lines_add(lines, TONE_CODE, "", sentence, area.width);
    if (view->cursor == 0)
        text_lines_add(lines, TONE_PLAIN, "",
                       _("Press Right to see each step, or End to see how the run ends. What is "
                         "dim on the timeline has not happened yet."),
                       area.width);
    draw_position(view, area_take(&area, 1));
    draw_lines(area, lines, 0);
}

/* What all the lines shown share is left out, so that more of a long call fits. */
static size_t common_indent(const struct source *source, int first, int last)
{
    size_t indent = SIZE_MAX;
    for (int number = first; number <= last; number++) {
        const char *text = source->lines[number - 1];
        if (text[strspn(text, " ")])
            indent = MIN(indent, strspn(text, " "));
    }
    return indent;
}

static void draw_source(const struct view *view, struct area area)
{
    const struct story *story = view->story;
    uint32_t site = story_step(story, MAX(view->cursor, 1))->site;
    int line = 0;
    const struct source *source = trace_source_at(story->trace, site, &line);
    canvas_rule(area_take(&area, 1), trace_location(story->trace, site).text);
    if (!source || line > source->line_count) {
        canvas_text(area, 0, 0, STYLE_FUTURE, _("No source line is known for this step."));
        return;
    }
    int first = MAX(1, MIN(line - (area.height - 1) / 2, source->line_count - area.height + 1));
    int last = MIN(source->line_count, first + area.height - 1);
    size_t indent = common_indent(source, first, last);
    for (int number = first; number <= last; number++) {
        const char *code = source->lines[number - 1];
        bool is_current = number == line && view->cursor > 0;
        g_autofree char *text = g_strdup_printf("%c%3d  %s", is_current ? '>' : ' ', number,
                                                code + MIN(indent, strlen(code)));
        canvas_text(area, number - first, 0, is_current ? STYLE_CURRENT : STYLE_PLAIN, text);
    }
}

/* The queues follow when there is room, since they often show what went wrong. */
static void draw_ending(struct view *view, struct area area)
{
    const struct trace *trace = view->story->trace;
    g_autoptr(GArray) lines = text_lines_new();
    g_autofree char *sentence = narrate(view->story, view->cursor);
    if (trace->findings->len == 0 || trace->is_partial)
        text_lines_add(lines, TONE_CODE, "", sentence, area.width);
    for (guint i = 0; i < trace->findings->len; i++) {
        if (lines->len > 0)
            text_lines_add(lines, TONE_PLAIN, "", "", 0);
        finding_render(lines, trace, trace->findings->pdata[i], area.width);
    }
    struct area rule = area_take(&area, 1);
    draw_position(view, rule);
    if ((int)lines->len > area.height)
        draw_right(rule, STYLE_WARNING, _(" Up and Down show the rest "));
    view->scroll = MAX(0, MIN(view->scroll, (int)lines->len - area.height));
    draw_lines(area_take(&area, (int)lines->len), lines, view->scroll);
    if (area.height >= QUEUE_HEADING_ROWS + MIN(trace->size, 2))
        queues_draw(view, area);
}

static void draw_panes(struct view *view, struct area area)
{
    const struct trace *trace = view->story->trace;
    int spare = area.height - SENTENCE_ROWS - LEAST_SOURCE_ROWS - QUEUE_HEADING_ROWS;
    int queue_rows = trace->is_real ? 0 : MIN(trace->size, (spare + 2) / 4 + (spare >= 12));
    timeline_draw(view, area_take(&area, timeline_rows(view, spare - queue_rows)));
    if (view->cursor == story_last(view->story)) {
        draw_ending(view, area);
        return;
    }
    draw_sentence(view, area_take(&area, SENTENCE_ROWS));
    draw_source(view, area_take(&area, area.height - QUEUE_HEADING_ROWS - queue_rows));
    queues_draw(view, area);
}

void screen_draw(struct view *view)
{
    struct area area = {0, 0, LINES, COLS};
    erase();
    if (COLS < LEAST_COLUMNS || LINES < LEAST_ROWS) {
        g_autoptr(GArray) lines = text_lines_new();
        g_autofree char *advice = text_of(
            phrase("The viewer needs %d columns and %d rows. Enlarge the window, or press q.",
                   LEAST_COLUMNS, LEAST_ROWS)
                .text);
        text_lines_add(lines, TONE_PLAIN, "", advice, COLS);
        draw_lines(area, lines, 0);
    } else {
        draw_title(view->story->trace, area_take(&area, 1));
        struct area body = area_take(&area, area.height - 1);
        if (view->shows_help)
            help_draw(body);
        else
            draw_panes(view, body);
        canvas_fill(area, 0, STYLE_BAR);
        canvas_text(area, 0, 1, STYLE_BAR,
                    view->shows_help
                        ? _("Any key goes back")
                        : _("Right/Left step   Home start   End finish   ? help   q quit"));
    }
    refresh();
}
