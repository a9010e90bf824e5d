/* What the program has printed so far. */
#include "visualizer/panes/panes.h"

enum { MOST_SHOWN_BYTES = 16 << 10 };

static bool is_shown(const struct view *view, const struct output *output)
{
    bool is_rank = output->rank >= 0 && output->rank < view->trace->size;
    return is_rank &&
           (output->step ? output->step : trace_last_step(view->trace)) <= view->cursor &&
           filter_has_lane(&view->filter, first_lane_of(view->trace, output->rank));
}

static void draw_output(const struct view *view, struct pen *pen, const struct output *output,
                        const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) lines = text_split_lines(valid);
    for (char **line = lines; *line && (line[1] || **line); line++) {
        pen_say(pen, STYLE_FIRST_RANK + output->rank % RANK_COLOURS, phrase("[%d]", output->rank));
        pen_tab(pen, pen->column);
        g_autoptr(GPtrArray) rows =
            text_wrap("", *line, (int)MAX(1, pen->area.width - pen->column));
        for (long indent = pen->column, i = 0; i < rows->len; i++, pen_end_row(pen)) {
            pen->column = indent;
            pen_text(pen, output->step == view->cursor ? STYLE_STRONG : STYLE_PLAIN,
                     rows->pdata[i]);
        }
    }
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    const GArray *outputs = view->trace->outputs;
    size_t bytes = 0;
    guint first = outputs->len;
    while (first > 0 && bytes <= MOST_SHOWN_BYTES) {
        const struct output *output = &g_array_index(outputs, struct output, --first);
        bytes += is_shown(view, output) ? strlen(output->text) : 0;
    }
    if (!view->trace->has_output)
        pen_paragraph(pen, STYLE_FUTURE,
                      phrase("This trace does not have the program's output. It is kept when "
                             "mpisim itself starts up to 256 ranks."));
    else if (bytes == 0)
        pen_paragraph(pen, STYLE_FUTURE, phrase("Nothing has been printed so far."));
    else if (bytes > MOST_SHOWN_BYTES)
        pen_paragraph(pen, STYLE_FUTURE, phrase("Earlier output is not shown."));
    for (guint i = first; i < outputs->len; i++) {
        const struct output *output = &g_array_index(outputs, struct output, i);
        if (is_shown(view, output))
            draw_output(view, pen, output,
                        output->text + (i == first && bytes > MOST_SHOWN_BYTES
                                            ? bytes - MOST_SHOWN_BYTES
                                            : 0));
    }
    if (view->trace->lacks_some_output)
        pen_paragraph(pen, STYLE_FUTURE, phrase("The trace keeps only the first MiB of output."));
    pen->focus = pen->row;
}

const struct pane output_pane = {"output", N_("output"), draw_pane};
