/* Each rank's part of a window: its epochs, its lock, its contents, and what has yet to land. */
#include "visualizer/panes/epochs.h"
#include "visualizer/panes/panes.h"

enum { TOPIC_COLUMNS = 13, MOST_LISTED_TRANSFERS = 4 };

/* One window, and all that is open on any. */
struct survey {
    const struct view *view;
    GArray *events;
    uint32_t context;
};

static void begin_topic(const struct survey *survey, struct pen *pen, struct phrase topic)
{
    pen->column = pane_rank_columns(survey->view);
    pen_say(pen, STYLE_CALL, topic);
    pen_tab(pen, pane_rank_columns(survey->view) + TOPIC_COLUMNS);
}

static void add_item(struct phrase *list, struct phrase item)
{
    *list = *list->text ? phrase("%s; %s", list->text, item.text) : item;
}

/* The ranks at one end of the open events of a kind, whose other end is `rank`. */
static struct phrase ranks_with(const struct survey *survey, enum event_kind kind, int detail,
                                int rank, bool is_own)
{
    g_autoptr(GArray) ranks = g_array_new(false, false, sizeof(int));
    for (guint i = 0; i < survey->events->len; i++) {
        const struct event *event = &g_array_index(survey->events, struct open_step, i).event;
        if (event->kind != kind || event->detail != detail || event->context != survey->context)
            continue;
        if (is_own && event->rank == rank && event->peer == ANY_RANK)
            return phrase("all ranks");
        if (is_own ? event->rank == rank : event->peer == rank || event->peer == ANY_RANK)
            g_array_append_vals(ranks, is_own ? &event->peer : &event->rank, 1);
    }
    return ranks->len ? named_ranks_phrase((const int *)ranks->data, ranks->len)
                      : (struct phrase){""};
}

static void draw_epochs(const struct survey *survey, struct pen *pen, int rank)
{
    struct phrase list = {""}, who;
    if (*ranks_with(survey, EVENT_EPOCH, EPOCH_FENCE_OPENS, rank, true).text ||
        *ranks_with(survey, EVENT_EPOCH, EPOCH_FENCE_RENEWS, rank, true).text)
        list = phrase("access and exposure, opened by a fence");
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_ACCESS_OPENS, rank, true)).text)
        add_item(&list, phrase("access to %s", who.text));
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_LOCKED_SHARED, rank, true)).text)
        add_item(&list, phrase("access to %s under a shared lock", who.text));
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_LOCKED_EXCLUSIVE, rank, true)).text)
        add_item(&list, phrase("access to %s under an exclusive lock", who.text));
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_EXPOSURE_OPENS, rank, true)).text)
        add_item(&list, phrase("exposure to %s", who.text));
    if (*list.text) {
        begin_topic(survey, pen, phrase("epoch"));
        pen_paragraph(pen, STYLE_PLAIN, list);
    }

    list = (struct phrase){""};
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_LOCKED_EXCLUSIVE, rank, false)).text)
        add_item(&list, phrase("held exclusively by %s", who.text));
    if (*(who = ranks_with(survey, EVENT_EPOCH, EPOCH_LOCKED_SHARED, rank, false)).text)
        add_item(&list, phrase("shared by %s", who.text));
    if (*(who = ranks_with(survey, EVENT_ENTER, TOPIC_LOCK_EXCLUSIVE, rank, false)).text)
        add_item(&list, phrase("wanted exclusively by %s", who.text));
    if (*(who = ranks_with(survey, EVENT_ENTER, TOPIC_LOCK_SHARED, rank, false)).text)
        add_item(&list, phrase("wanted for sharing by %s", who.text));
    if (*list.text) {
        begin_topic(survey, pen, phrase("lock"));
        pen_paragraph(pen, STYLE_PLAIN, list);
    }
}

static void draw_unlanded(const struct survey *survey, struct pen *pen, int rank)
{
    int count = 0;
    for (guint i = 0; i < survey->events->len; i++) {
        const struct event *event = &g_array_index(survey->events, struct open_step, i).event;
        if (event->kind != EVENT_ISSUE || event->context != survey->context ||
            event->peer != rank || count++ >= MOST_LISTED_TRANSFERS)
            continue;
        begin_topic(survey, pen, count == 1 ? phrase("not landed") : (struct phrase){""});
        pen_paragraph(pen, STYLE_CONTROL,
                      phrase("rank %d's %s of %s at byte %lu", event->rank,
                             trace_function(survey->view->trace, event->function),
                             size_phrase(event->bytes).text, event->receive));
    }
    if (count > MOST_LISTED_TRANSFERS) {
        begin_topic(survey, pen, (struct phrase){""});
        pen_paragraph(pen, STYLE_CONTROL,
                      phrase("and %d%s more", count - MOST_LISTED_TRANSFERS, ""));
    }
}

/* NULL if there is none, or if the window has been touched since the last one. */
static const struct sample *contents_of(const struct survey *survey, int rank)
{
    enum { LONGEST_LOOK = 256 };
    const struct trace *trace = survey->view->trace;
    const struct sample *latest = NULL;
    for (guint i = 0; i < trace->samples->len; i++) {
        const struct sample *sample = &g_array_index(trace->samples, struct sample, i);
        if (sample->role == SAMPLE_WINDOW && sample->key == survey->context &&
            sample->rank == rank && sample->step <= survey->view->cursor)
            latest = sample;
    }
    int lane = first_lane_of(trace, rank);
    uint32_t end = lane_after(trace, lane, survey->view->cursor);
    for (uint32_t first = latest ? lane_after(trace, lane, latest->step) : end, position = first;
         position < end; position++) {
        struct event event = trace_event(trace, lane_entry(trace, position).step);
        bool touches = event.kind == EVENT_EPOCH ||
                       (event.kind == EVENT_LAND && event.detail != LANDING_AT_ORIGIN);
        if (position - first > LONGEST_LOOK || (touches && event.context == survey->context))
            return NULL;
    }
    return latest;
}

static void draw_part(const struct survey *survey, struct pen *pen, const struct event *made)
{
    const struct sample *contents = contents_of(survey, made->rank);
    pane_name_rank(survey->view, pen, made->rank);
    begin_topic(survey, pen, made->bytes ? size_phrase(made->bytes) : phrase("no memory"));
    if (contents)
        values_draw(pen, contents, false);
    else if (made->bytes)
        pen_say(pen, STYLE_FUTURE, phrase("values not kept"));
    pen_end_row(pen);
    draw_epochs(survey, pen, made->rank);
    draw_unlanded(survey, pen, made->rank);
}

static bool makes_window(const struct event *event, const int ranks[], int count)
{
    while (count > 0 && ranks[count - 1] != event->rank)
        count--;
    return count > 0 && event->kind == EVENT_EPOCH && event->detail == EPOCH_WINDOW_MADE;
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks);
    g_autoptr(GArray) events = epochs_survey(view);
    g_autoptr(GHashTable) shown = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < events->len; i++) {
        const struct event *first = &g_array_index(events, struct open_step, i).event;
        if (!makes_window(first, ranks, count) ||
            !g_hash_table_add(shown, GUINT_TO_POINTER(first->context)))
            continue;
        struct survey survey = {view, events, first->context};
        pen_paragraph(pen, STYLE_STRONG,
                      phrase("%s; values as at each rank's last epoch call or landing",
                             trace_communicator(view->trace, first->context)->name));
        if (view->trace->size > MOST_SURVEYED_RANKS)
            pen_paragraph(pen, STYLE_FUTURE,
                          phrase("Locks and transfers of ranks that are not listed are left out."));
        for (guint j = i; j < events->len; j++) {
            const struct event *made = &g_array_index(events, struct open_step, j).event;
            if (made->context == first->context && makes_window(made, ranks, count))
                draw_part(&survey, pen, made);
        }
    }
    if (g_hash_table_size(shown) == 0)
        pen_paragraph(pen, STYLE_FUTURE, phrase("There is no window at this step."));
}

const struct pane windows_pane = {"windows", N_("windows"), draw_pane};
