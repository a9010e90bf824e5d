/* The modelled network: where the ranks are, and which links their messages share. */
#include "visualizer/panes/panes.h"

enum { NAME_COLUMNS = 28, GAUGE_COLUMNS = 12, SHOWN_LINKS = 8, MOST_ROUTES_NAMED = 6 };

struct traffic {
    int link, count;
    GString *routes;
};

struct survey {
    GArray *links;
    int from, to;
};

static void add_to_link(void *context, int link)
{
    struct survey *survey = context;
    guint i = 0;
    while (i < survey->links->len && g_array_index(survey->links, struct traffic, i).link != link)
        i++;
    if (i == survey->links->len)
        g_array_append_vals(survey->links, &(struct traffic){link, 0, g_string_new("")}, 1);
    struct traffic *traffic = &g_array_index(survey->links, struct traffic, i);
    if (traffic->count++ < MOST_ROUTES_NAMED)
        g_string_append_printf(traffic->routes, " %d%s%d", survey->from, glyph(GLYPH_TOWARDS),
                               survey->to);
}

static int compare_traffic(const void *first, const void *second)
{
    const struct traffic *one = first, *other = second;
    return one->count != other->count ? other->count - one->count : one->link - other->link;
}

/* An eager message's data leaves with it, and a rendezvous's after the clear to send. */
static bool is_data_under_way(const struct view *view, uint32_t step, const struct event *event)
{
    if (event->bytes == 0 || event->peer < 0)
        return false;
    return event->kind == EVENT_CLEAR ||
           (event->kind == EVENT_SEND && event->protocol == PROTOCOL_EAGER &&
            chain_find(view->trace, step, EVENT_QUEUED) > view->cursor);
}

static void draw_present(const struct view *view, struct pen *pen, const int ranks[], int count)
{
    const struct layout *layout = view->trace->layout;
    g_autoptr(GArray) links = g_array_new(false, false, sizeof(struct traffic));
    for (int i = 0; i < count; i++) {
        g_autoptr(GArray) open = rank_list_open(view->trace, ranks[i], view->cursor);
        for (guint j = 0; j < MIN(open->len, MOST_LISTED_RANKS); j++) {
            uint32_t step = g_array_index(open, struct lane_entry, j).step;
            struct event event = trace_event(view->trace, step);
            if (is_data_under_way(view, step, &event))
                network_route(&layout->platform, layout->nodes[event.rank],
                              layout->nodes[event.peer], add_to_link,
                              &(struct survey){links, event.rank, event.peer});
        }
    }
    g_array_sort(links, compare_traffic);
    pen_paragraph(pen, STYLE_STRONG,
                  links->len == 0             ? phrase("No data is on the network at this step.")
                  : count < view->trace->size ? phrase("Messages on each link now, from %s",
                                                       named_ranks_phrase(ranks, (guint)count).text)
                                              : phrase("Messages on each link now"));
    for (guint i = 0; i < links->len; i++) {
        struct traffic *traffic = &g_array_index(links, struct traffic, i);
        bool is_crowded =
            (uint64_t)traffic->count >
            (traffic->link % LINKS_OF_HOST >= LINK_OUT_OF_HOST ? layout->platform.engines : 1);
        if (i < SHOWN_LINKS) {
            pen_tab(pen, 2);
            pen_say(pen, STYLE_PLAIN, layout_link_name(layout, traffic->link));
            pen_tab(pen, NAME_COLUMNS);
            pen_paragraph(pen, is_crowded ? STYLE_WARNING : STYLE_DATA,
                          is_crowded ? phrase("%d compete:%s", traffic->count, traffic->routes->str)
                                     : phrase("%d:%s", traffic->count, traffic->routes->str));
        }
        g_string_free(traffic->routes, true);
    }
}

static void draw_totals(const struct trace *trace, struct pen *pen)
{
    const struct layout *layout = trace->layout;
    pen_paragraph(pen, STYLE_STRONG, phrase("The busiest links of the whole run"));
    for (const struct link_total *total = layout->busiest;
         total < layout->busiest + MIN(layout->link_count, SHOWN_LINKS); total++) {
        double share = MIN(1, 1000 * (double)total->bytes /
                                  (double)MAX(1, link_bandwidth(&layout->platform, total->link)) /
                                  (double)MAX(trace->end_ns, 1));
        pen_tab(pen, 2);
        pen_say(pen, STYLE_PLAIN, layout_link_name(layout, total->link));
        pen_tab(pen, NAME_COLUMNS);
        pen_gauge(pen, STYLE_DATA, share, GAUGE_COLUMNS);
        pen_tab(pen, pen->column);
        pen_paragraph(pen, STYLE_PLAIN,
                      phrase("%d%% busy; %s; messages: %lu", (int)(100 * share + 0.5),
                             size_phrase(total->bytes).text, total->messages));
    }
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    const struct layout *layout = view->trace->layout;
    if (!layout) {
        pen_paragraph(pen, STYLE_FUTURE,
                      phrase("This run uses no modelled network. Try --platform k, or --platform "
                             "cluster -N 1."));
        return;
    }
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks), at[AXES];
    draw_present(view, pen, ranks, count);
    draw_totals(view->trace, pen);
    pen_paragraph(pen, STYLE_STRONG,
                  phrase("Where the ranks are on the platform %s", layout->platform.name));
    pen_tab(pen, 2);
    for (int i = 0; i < count; i++) {
        int node = layout->nodes[ranks[i]];
        if (layout->platform.topology == TOPOLOGY_TORUS)
            torus_position(layout->platform.shape, host_of(node), at);
        g_autofree char *text =
            layout->platform.topology == TOPOLOGY_TORUS
                ? g_strdup_printf("%d: (%d,%d,%d)   ", ranks[i], at[0], at[1], at[2])
                : g_strdup_printf("%d: %s   ", ranks[i], layout_host_name(layout, node));
        pen_make_room(pen, text_width(text), 2);
        pen_text(pen, STYLE_PLAIN, text);
    }
    pen_end_row(pen);
}

const struct pane links_pane = {"links", N_("links"), draw_pane};
