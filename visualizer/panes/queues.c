/* What each rank's queues and buffers hold. */
#include "visualizer/panes/panes.h"

enum { BUFFER_COLUMNS = 15, GAUGE_COLUMNS = 12, MOST_LISTED_ENTRIES = 12, TOPIC_COLUMNS = 19 };

enum queue { QUEUE_EXPECTED, QUEUE_UNEXPECTED, QUEUE_COUNT };

struct holdings {
    int counts[QUEUE_COUNT];
    struct event entries[QUEUE_COUNT][MOST_LISTED_ENTRIES];
    uint64_t system_bytes, attached_bytes, attachment_bytes;
    int pending_requests;
    bool is_more; /* than could be counted */
};

static void enqueue(struct holdings *held, enum queue queue, const struct event *event)
{
    if (held->counts[queue]++ < MOST_LISTED_ENTRIES)
        held->entries[queue][held->counts[queue] - 1] = *event;
}

static struct holdings holdings_of(const struct view *view, int rank)
{
    const struct trace *trace = view->trace;
    g_autoptr(GArray) open = rank_list_open(trace, rank, view->cursor);
    struct holdings held = {.is_more = open->len >= MOST_OPEN_STEPS};
    for (guint i = 0; i < open->len; i++) {
        uint32_t step = g_array_index(open, struct lane_entry, i).step;
        struct event event = trace_event(trace, step);
        if (event.kind == EVENT_POST && event.detail &&
            step_link(trace, step).next - 1 >= view->cursor)
            enqueue(&held, QUEUE_EXPECTED, &event);
        if (event.kind == EVENT_QUEUED && chain_find(trace, step, EVENT_MATCH) > view->cursor)
            enqueue(&held, QUEUE_UNEXPECTED, &event);
        if (event.kind == EVENT_ROOM ||
            (event.kind == EVENT_QUEUED && event.protocol == PROTOCOL_EAGER))
            held.system_bytes += event.bytes;
        if (event.kind == EVENT_SEND && event.mode == SEND_BUFFERED &&
            chain_find(trace, step, EVENT_SENT) > view->cursor)
            held.attached_bytes += event.bytes + ATTACHED_HEADER_BYTES;
        if (event.kind == EVENT_ATTACH)
            held.attachment_bytes = event.bytes;
    }
    held.pending_requests =
        (int)lane_state(trace, first_lane_of(trace, rank), view->cursor).pending_requests;
    return held;
}

static struct phrase entry_phrase(const struct trace *trace, const struct event *event)
{
    struct phrase source = event->peer == ANY_RANK ? phrase("any") : phrase("%d", event->peer);
    struct phrase tag = context_is_collective(event->context)
                            ? phrase("%s", call_label(trace, event))
                            : on_communicator(trace, event, tag_phrase(event->tag));
    return event->kind == EVENT_QUEUED && event->protocol != PROTOCOL_EAGER
               ? phrase("RTS from %s, %s", source.text, tag.text)
               : phrase("from %s, %s", source.text, tag.text);
}

static struct phrase queue_in_brief(const struct trace *trace, const struct holdings *held,
                                    enum queue queue)
{
    if (held->counts[queue] == 0)
        return held->is_more ? phrase("?") : phrase("empty");
    struct phrase first = entry_phrase(trace, held->entries[queue]);
    return held->counts[queue] > 1
               ? phrase("%d%s: %s, ...", held->counts[queue], held->is_more ? "+" : "", first.text)
               : first;
}

static struct phrase use_phrase(const struct holdings *held, uint64_t bytes)
{
    return held->is_more ? phrase("%s+", size_phrase(bytes).text)
           : bytes       ? size_phrase(bytes)
                         : phrase("empty");
}

static void draw_cells(const struct view *view, struct pen *pen, enum style style,
                       const struct phrase cells[4])
{
    int start = pane_rank_columns(view), queues = pen->area.width - start - 2 * BUFFER_COLUMNS;
    const int widths[] = {queues / 2 - 2, queues - queues / 2 + 2, BUFFER_COLUMNS,
                          BUFFER_COLUMNS + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); start += widths[i++]) {
        g_autofree char *text = text_of(cells[i].text), *clipped = text_clip(text, widths[i] - 1);
        pen->column = start;
        pen_text(pen, style, clipped);
    }
    pen_end_row(pen);
}

static bool cannot_know(const struct view *view, struct pen *pen)
{
    if (view->trace->is_real)
        pen_paragraph(
            pen, STYLE_PLAIN,
            phrase("Queues and buffers: unknown, because a real run cannot observe them."));
    return view->trace->is_real;
}

void queues_draw_table(const struct view *view, struct pen *pen, int rows)
{
    if (cannot_know(view, pen))
        return;
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks), first = 0;
    for (int i = rows; i < count; i++)
        first = ranks[i] == trace_event(view->trace, view->cursor).rank ? i + 1 - rows : first;
    draw_cells(view, pen, STYLE_STRONG,
               (struct phrase[]){phrase("expected queue"), phrase("unexpected queue"),
                                 phrase("system buffer"), phrase("attached buffer")});
    for (int i = first; i < MIN(count, first + rows); i++) {
        struct holdings held = holdings_of(view, ranks[i]);
        pane_name_rank(view, pen, ranks[i]);
        draw_cells(view, pen, STYLE_PLAIN,
                   (struct phrase[]){queue_in_brief(view->trace, &held, QUEUE_EXPECTED),
                                     queue_in_brief(view->trace, &held, QUEUE_UNEXPECTED),
                                     use_phrase(&held, held.system_bytes),
                                     held.attachment_bytes || held.attached_bytes
                                         ? use_phrase(&held, held.attached_bytes)
                                         : phrase("none")});
    }
}

static void begin_topic(const struct view *view, struct pen *pen, struct phrase topic)
{
    pen->column = pane_rank_columns(view);
    pen_say(pen, STYLE_CALL, topic);
    pen_tab(pen, pane_rank_columns(view) + TOPIC_COLUMNS);
}

static void draw_queue(const struct view *view, struct pen *pen, const struct holdings *held,
                       enum queue queue)
{
    if (held->counts[queue] == 0)
        return;
    begin_topic(view, pen,
                queue == QUEUE_EXPECTED ? phrase("expected queue") : phrase("unexpected queue"));
    long indent = pen->column;
    for (int i = 0; i < MIN(held->counts[queue], MOST_LISTED_ENTRIES); i++) {
        const struct event *event = &held->entries[queue][i];
        g_autofree char *text = text_of(phrase("[%s, %s] ", entry_phrase(view->trace, event).text,
                                               size_phrase(event->bytes).text)
                                            .text);
        pen_make_room(pen, text_width(text), indent);
        pen_text(pen, STYLE_PLAIN, text);
    }
    if (held->counts[queue] > MOST_LISTED_ENTRIES) {
        pen_make_room(pen, TOPIC_COLUMNS, indent);
        pen_say(pen, STYLE_PLAIN,
                phrase("and %d%s more", held->counts[queue] - MOST_LISTED_ENTRIES,
                       held->is_more ? "+" : ""));
    }
    pen_end_row(pen);
}

static void draw_buffer(const struct view *view, struct pen *pen, struct phrase name,
                        struct phrase use, uint64_t used, uint64_t room)
{
    begin_topic(view, pen, name);
    pen_gauge(pen, STYLE_DATA, (double)used / (double)MAX(room, 1), GAUGE_COLUMNS);
    pen_tab(pen, pen->column);
    pen_say(pen, STYLE_PLAIN, phrase("%s, of %s", use.text, size_phrase(room).text));
    pen_end_row(pen);
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    int ranks[MOST_LISTED_RANKS], count = cannot_know(view, pen) ? 0 : pane_ranks(view, ranks);
    for (int i = 0; i < count && !pen_is_past_sight(pen); i++) {
        struct holdings held = holdings_of(view, ranks[i]);
        pane_name_rank(view, pen, ranks[i]);
        draw_queue(view, pen, &held, QUEUE_EXPECTED);
        draw_queue(view, pen, &held, QUEUE_UNEXPECTED);
        draw_buffer(view, pen, phrase("system buffer"), use_phrase(&held, held.system_bytes),
                    held.system_bytes, view->trace->system_buffer);
        if (held.attachment_bytes || held.attached_bytes)
            draw_buffer(view, pen, phrase("attached buffer"),
                        use_phrase(&held, held.attached_bytes), held.attached_bytes,
                        held.attachment_bytes ? held.attachment_bytes : UNLIMITED_BYTES);
        if (held.pending_requests > 0) {
            begin_topic(view, pen, phrase("pending requests"));
            pen_paragraph(pen, STYLE_PLAIN,
                          phrase("%d%s", held.pending_requests,
                                 held.pending_requests == MOST_COUNTED_REQUESTS ? "+" : ""));
        }
    }
}

const struct pane queues_pane = {"queues", N_("queues"), draw_pane};
