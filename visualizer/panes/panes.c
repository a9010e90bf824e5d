#include "visualizer/panes/panes.h"

const struct pane *const panes[] = {
#define PANE(pane) &pane,
#include "visualizer/panes/panes.def"
#undef PANE
};
const size_t pane_count = G_N_ELEMENTS(panes);
_Static_assert(G_N_ELEMENTS(panes) <= MOST_PANES, "the view keeps a tab for each");

const char *pane_name(size_t number)
{
    return number < pane_count ? panes[number]->name : NULL;
}

int pane_ranks(const struct view *view, int ranks[MOST_LISTED_RANKS])
{
    const GArray *lanes = view->filter.lanes;
    int count = 0, first = view->first_row;
    struct event event = trace_event(view->trace, view->cursor);
    if (view->follows_cursor && view->is_pane_enlarged)
        first = filter_position(&view->filter, lane_of(view->trace, &event));
    for (guint i = (guint)MAX(0, MIN(first, (int)lanes->len - MOST_LISTED_RANKS));
         i < lanes->len && count < MOST_LISTED_RANKS; i++) {
        int rank = rank_of_lane(view->trace, g_array_index(lanes, int, i));
        if (count == 0 || ranks[count - 1] != rank)
            ranks[count++] = rank;
    }
    return count;
}

int pane_rank_columns(const struct view *view)
{
    g_autofree char *widest = text_of(phrase("rank %d", view->trace->size - 1).text);
    return text_width(widest) + 2;
}

void pane_name_rank(const struct view *view, struct pen *pen, int rank)
{
    bool is_current = trace_has_event(view->trace, view->cursor) &&
                      trace_event(view->trace, view->cursor).rank == rank;
    if (is_current)
        pen->focus = pen->row;
    pen_say(pen, is_current ? STYLE_CURRENT : STYLE_PLAIN, phrase("rank %d", rank));
    pen_tab(pen, pane_rank_columns(view));
}
