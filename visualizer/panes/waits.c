/* The wait-for graph, and a cycle in it that is never broken. */
#include "visualizer/panes/panes.h"
#include "visualizer/panes/waiter.h"

enum { TARGET_COLUMNS = 12 };

static void draw_waiter(const struct view *view, struct pen *pen, int lane,
                        const struct waiter *waiter)
{
    long column = pen->column;
    int thread = lane - first_lane_of(view->trace, waiter->call.rank);
    if (!waiter->call_step) {
        enum activity activity =
            activity_before(view->trace, lane, lane_after(view->trace, lane, view->cursor));
        pen_paragraph(pen, STYLE_FUTURE,
                      activity == ACTIVITY_NONE       ? phrase("is not running")
                      : activity == ACTIVITY_UNTRACED ? phrase("is not traced")
                                                      : phrase("computes"));
        return;
    }
    const char *function = trace_function(view->trace, waiter->call.function);
    pen_say(pen, STYLE_CALL,
            thread ? phrase("thread %d, %s", thread, function) : phrase("%s", function));
    column = MAX(column + TARGET_COLUMNS, pen->column) + 1;
    for (const struct edge *edge = waiter->edges;
         edge < waiter->edges + MIN(waiter->count, MOST_EDGES); edge++) {
        pen_tab(pen, column);
        pen_text(pen, edge->is_endless ? STYLE_ERROR : STYLE_CONTROL, glyph(GLYPH_TOWARDS));
        pen_tab(pen, pen->column);
        pen_paragraph(
            pen, STYLE_PLAIN,
            phrase("%s: %s",
                   (edge->target == ANY_RANK ? phrase("any rank") : phrase("rank %d", edge->target))
                       .text,
                   edge->reason.text));
    }
    if (waiter->count > MOST_EDGES) {
        pen_tab(pen, column);
        pen_say(pen, STYLE_PLAIN, phrase("and %d%s more", waiter->count - MOST_EDGES, ""));
    }
    if (pen->column > 0)
        pen_end_row(pen);
}

/* `stuck_on` has a bit for each listed rank that one waits for, and will to the end of the run. */
static bool find_cycle(const uint64_t stuck_on[], int path[], int *length, uint64_t *visited)
{
    int here = path[*length - 1];
    if (stuck_on[here] >> path[0] & 1)
        return true;
    for (int next = 0; next < MOST_LISTED_RANKS; next++) {
        if (!((stuck_on[here] & ~*visited) >> next & 1))
            continue;
        *visited |= UINT64_C(1) << next;
        path[(*length)++] = next;
        if (find_cycle(stuck_on, path, length, visited))
            return true;
        --*length;
    }
    return false;
}

static void draw_cycle(struct pen *pen, const uint64_t stuck_on[], const int ranks[], int count)
{
    for (int first = 0; first < count; first++) {
        int path[MOST_LISTED_RANKS] = {first}, length = 1;
        if (!find_cycle(stuck_on, path, &length, &(uint64_t){UINT64_C(1) << first}))
            continue;
        g_autoptr(GString) cycle = g_string_new("");
        for (int i = 0; i < length; i++)
            g_string_append_printf(cycle, "%d %s ", ranks[path[i]], glyph(GLYPH_TOWARDS));
        pen_paragraph(pen, STYLE_ERROR,
                      phrase("A cycle that is never broken: %s%d", cycle->str, ranks[first]));
        return;
    }
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks);
    uint64_t stuck_on[MOST_LISTED_RANKS] = {0};
    g_autoptr(GArray) epochs = epochs_survey(view);
    const struct finding *first = trace_first_finding(view->trace);
    bool may_have_cycle =
        first && (first->kind == FINDING_DEADLOCK || first->kind == FINDING_UNSAFE);
    pen_paragraph(pen, STYLE_FUTURE,
                  phrase("Each arrow points at the rank that a call is waiting for."));
    for (int i = 0; i < count && (may_have_cycle || !pen_is_past_sight(pen)); i++) {
        for (int lane = first_lane_of(view->trace, ranks[i]);
             lane < first_lane_of(view->trace, ranks[i] + 1); lane++) {
            struct waiter waiter;
            waiter_at(view, lane, epochs, &waiter);
            if (!waiter.call_step && lane > first_lane_of(view->trace, ranks[i]))
                continue;
            pane_name_rank(view, pen, ranks[i]);
            draw_waiter(view, pen, lane, &waiter);
            for (const struct edge *edge = waiter.edges;
                 edge < waiter.edges + MIN(waiter.count, MOST_EDGES); edge++)
                for (int other = 0; other < count; other++)
                    stuck_on[i] |= (uint64_t)(edge->is_endless && edge->target == ranks[other])
                                   << other;
        }
    }
    if (may_have_cycle)
        draw_cycle(pen, stuck_on, ranks, count);
}

const struct pane waits_pane = {"waits", N_("waits"), draw_pane};
