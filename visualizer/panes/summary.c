/* The whole run: time by call and by rank, who sent how much, the critical path, late senders. */
#include <math.h>

#include "visualizer/panes/panes.h"

enum {
    TIME_COLUMN = 38,
    GAUGE_COLUMNS = 20,
    SHARE_COLUMNS = 9,
    LARGEST_NUMBERED_MATRIX = 8,
    CELL_COLUMNS = 8,
    LEVELS = GLYPH_COUNT - GLYPH_FIRST_LEVEL
};

static void draw_heading(struct pen *pen, struct phrase heading)
{
    pen->row += pen->row > 0;
    pen_paragraph(pen, STYLE_STRONG, heading);
}

static struct phrase percent(uint64_t part, uint64_t whole)
{
    return phrase("%d%%", (int)MIN(100, round(100 * (double)part / (double)MAX(whole, 1))));
}

static void draw_share(struct pen *pen, struct phrase name, uint64_t ns, uint64_t total_ns)
{
    pen_tab(pen, 2);
    pen_say(pen, STYLE_PLAIN, name);
    pen_say_right(pen, TIME_COLUMN, STYLE_PLAIN, duration_phrase(ns));
    pen_say_right(pen, TIME_COLUMN + 5, STYLE_PLAIN, percent(ns, total_ns));
    pen_tab(pen, pen->column);
    pen_gauge(pen, STYLE_CALL, (double)ns / (double)MAX(total_ns, 1),
              MIN(GAUGE_COLUMNS, pen->area.width - TIME_COLUMN - 7));
    pen_end_row(pen);
}

static struct phrase call_name(const struct trace *trace, int place)
{
    struct event call = {.function = (uint16_t)trace->index->digest.calls[place].function};
    return place == TOP_CALLS ? phrase("other calls") : phrase("%s", call_label(trace, &call));
}

static void draw_calls(const struct trace *trace, struct pen *pen)
{
    const struct digest *digest = &trace->index->digest;
    uint64_t total_ns = digest->computing_ns + digest->untraced_ns;
    for (int i = 0; i <= TOP_CALLS; i++)
        total_ns += digest->calls[i].ns;
    draw_heading(pen, phrase("Time by call, over all ranks"));
    draw_share(pen, phrase("computing"), digest->computing_ns, total_ns);
    if (digest->untraced_ns > 0)
        draw_share(pen, phrase("not traced"), digest->untraced_ns, total_ns);
    for (int i = 0; i <= TOP_CALLS && digest->calls[i].count > 0; i++)
        draw_share(pen, phrase("%s x %lu", call_name(trace, i).text, digest->calls[i].count),
                   digest->calls[i].ns, total_ns);
}

/* Names as many calls as fit, and then the rest as one. Returns the number of columns. */
static int draw_call_names(const struct trace *trace, struct pen *pen, long ends[])
{
    g_autofree char *rest = text_of(call_name(trace, TOP_CALLS).text);
    int count = 0;
    for (bool is_last = false;
         !is_last && count <= TOP_CALLS && trace->index->digest.calls[count].count > 0; count++) {
        g_autofree char *name = text_of(call_name(trace, count).text);
        is_last = pen->column + MAX(SHARE_COLUMNS, text_width(name) + 1) + text_width(rest) + 3 >
                  pen->area.width;
        pen_say_right(pen, pen->column + SHARE_COLUMNS, STYLE_CALL,
                      phrase("%s", is_last ? rest : name));
        ends[count] = pen->column++;
    }
    return count;
}

static void draw_ranks(const struct view *view, struct pen *pen)
{
    const struct trace *trace = view->trace;
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks);
    draw_heading(pen, phrase("Each rank's time"));
    pen_tab(pen, pane_rank_columns(view) + 1);
    pen_say(pen, STYLE_CALL, phrase("computing"));
    long computing_end = pen->column++, ends[TOP_CALLS + 1];
    int columns = draw_call_names(trace, pen, ends);
    pen_end_row(pen);
    for (int row = 0; row < count; row++, pen_end_row(pen)) {
        struct rank_times times = *(const struct rank_times *)table_at(
            &trace->index->tables[TABLE_RANK_TIMES], (uint64_t)ranks[row]);
        uint64_t total_ns = times.computing_ns, shown_ns[TOP_CALLS + 1] = {0};
        for (int i = 0; i <= TOP_CALLS && columns > 0; i++) {
            total_ns += times.call_ns[i];
            shown_ns[MIN(i, columns - 1)] += times.call_ns[i];
        }
        pen_tab(pen, 2);
        pen_say(pen, STYLE_PLAIN, phrase("rank %d", ranks[row]));
        pen_say_right(pen, computing_end, STYLE_PLAIN, percent(times.computing_ns, total_ns));
        for (int i = 0; i < columns; i++)
            pen_say_right(pen, ends[i], STYLE_PLAIN, percent(shown_ns[i], total_ns));
    }
}

/* In at most 7 columns. */
static char *brief_size(uint64_t bytes)
{
    static const char *const units[] = {"", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= (unit ? 9999 : 100000) && unit + 1 < G_N_ELEMENTS(units); unit++)
        amount /= 1024;
    return g_strdup_printf("%.0f%s", amount, units[unit]);
}

static void draw_traffic(struct pen *pen, uint64_t bytes, uint64_t most, long end, bool is_numbered)
{
    g_autofree char *size = brief_size(bytes);
    int level = (int)ceil((double)bytes / (double)MAX(most, 1) * (LEVELS - 1));
    pen_say_right(pen, end, bytes ? STYLE_DATA : STYLE_FUTURE,
                  phrase("%s", !bytes        ? "."
                               : is_numbered ? size
                                             : glyph(GLYPH_FIRST_LEVEL + level)));
}

static void draw_matrix(const struct trace *trace, struct pen *pen)
{
    const struct digest *digest = &trace->index->digest;
    int group = (trace->size + MATRIX_SIDE - 1) / MATRIX_SIDE,
        side = (trace->size + group - 1) / group;
    bool is_numbered = side <= LARGEST_NUMBERED_MATRIX;
    int width = is_numbered ? CELL_COLUMNS : 2;
    uint64_t most = 0;
    for (int from = 0; from < side; from++)
        for (int to = 0; to < side; to++)
            most = MAX(most, digest->bytes[from][to]);
    draw_heading(pen, phrase("Bytes from each rank (down) to each rank (across)"));
    if (!is_numbered)
        pen_paragraph(pen, STYLE_FUTURE,
                      phrase("Ranks in a row or column: %d. The tallest mark is %s.", group,
                             size_phrase(most).text));
    for (int to = 0; to < side; to += is_numbered ? 1 : 4)
        pen_say_right(pen, CELL_COLUMNS + (to + 1) * width, STYLE_CALL, phrase("%d", to * group));
    pen_end_row(pen);
    for (int from = 0; from < side; from++, pen_end_row(pen)) {
        pen_say_right(pen, CELL_COLUMNS - 1, STYLE_CALL, phrase("%d", from * group));
        for (int to = 0; to < side; to++)
            draw_traffic(pen, digest->bytes[from][to], most, CELL_COLUMNS + (to + 1) * width,
                         is_numbered);
    }
}

static void draw_path(const struct trace *trace, struct pen *pen)
{
    const struct digest *digest = &trace->index->digest;
    const uint64_t *ns = digest->path_ns;
    uint64_t total_ns =
        ns[PATH_COMPUTING] + ns[PATH_IN_MPI] + ns[PATH_IN_TRANSIT] + ns[PATH_UNTRACED];
    draw_heading(pen, phrase("Critical path: the chain of steps that ends last"));
    draw_share(pen, phrase("computing"), ns[PATH_COMPUTING], total_ns);
    draw_share(pen, phrase("inside calls"), ns[PATH_IN_MPI], total_ns);
    draw_share(pen, phrase("messages under way"), ns[PATH_IN_TRANSIT], total_ns);
    if (ns[PATH_UNTRACED] > 0)
        draw_share(pen, phrase("not traced"), ns[PATH_UNTRACED], total_ns);
    pen_tab(pen, 2);
    pen_text(pen, STYLE_PLAIN, digest->leg_count > KEPT_LEGS ? "... " : "");
    for (int i = (int)MIN(digest->leg_count, KEPT_LEGS) - 1; i >= 0; i--) {
        struct leg leg = digest->legs[i];
        g_autofree char *text =
            text_of(phrase("rank %d (steps %d-%d) %s ", trace_event(trace, leg.first_step).rank,
                           (int)leg.first_step, (int)leg.last_step, i ? glyph(GLYPH_TOWARDS) : "")
                        .text);
        pen_make_room(pen, text_width(text), 2);
        pen_text(pen, STYLE_PLAIN, text);
    }
    pen_end_row(pen);
}

static void draw_late_senders(const struct trace *trace, struct pen *pen)
{
    const struct lateness *all = trace->index->digest.late;
    draw_heading(
        pen, all->count
                 ? phrase("Late senders: receives that waited before their message was even sent")
                 : phrase("No receive waited for a late sender."));
    for (const struct lateness *late = all; late < all + TOP_LATE_SENDERS && late->count > 0;
         late++) {
        struct event worst = trace_event(trace, (uint32_t)late->worst_step);
        pen_tab(pen, 2);
        pen_paragraph(pen, STYLE_PLAIN,
                      phrase("%s in all at %s, for the send at %s. Times: %lu. Longest: rank %d "
                             "for rank %d, step %lu.",
                             duration_phrase(late->ns).text,
                             trace_location(trace, (uint32_t)late->receive_site).text,
                             trace_location(trace, (uint32_t)late->send_site).text, late->count,
                             worst.rank, worst.peer, late->worst_step));
    }
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    draw_calls(view->trace, pen);
    draw_late_senders(view->trace, pen);
    draw_path(view->trace, pen);
    draw_matrix(view->trace, pen);
    draw_ranks(view, pen);
}

const struct pane summary_pane = {"summary", N_("summary"), draw_pane};
