/* What each rank's queues and buffers hold at the cursor. */
#include "libmpi_sim/include/mpi_constants.h"
#include "model/units.h"
#include "visualizer/view.h"

enum { RANK_COLUMNS = 6, BUFFER_COLUMNS = 15, COLUMN_COUNT = 5 };

struct holdings {
    guint counts[SPAN_KIND_COUNT];
    uint64_t bytes[SPAN_KIND_COUNT];
    const struct event *first[SPAN_KIND_COUNT];
};

static struct holdings holdings_of(const struct view *view, int rank)
{
    struct holdings held = {0};
    const GArray *spans = view->story->lanes[rank].spans;
    for (guint i = 0; i < spans->len && g_array_index(spans, struct span, i).begin <= view->cursor;
         i++) {
        const struct span *span = &g_array_index(spans, struct span, i);
        if (span->end <= view->cursor)
            continue;
        const struct event *event = story_step(view->story, span->begin)->event;
        held.bytes[span->kind] +=
            event->bytes + (span->kind == SPAN_ATTACHED ? ATTACHED_HEADER_BYTES : 0);
        if (held.counts[span->kind]++ == 0)
            held.first[span->kind] = event;
    }
    return held;
}

static struct phrase queue_phrase(const struct story *story, const struct holdings *held,
                                  enum span_kind kind)
{
    const struct event *event = held->first[kind];
    if (!event)
        return phrase("empty");
    struct phrase source = event->peer == ANY_RANK ? phrase("any") : phrase("%d", event->peer);
    struct phrase tag = context_is_collective(event->context)
                            ? phrase("%s", call_label(story, event))
                            : tag_phrase(event->tag);
    struct phrase entry = kind == SPAN_UNEXPECTED && event->protocol != PROTOCOL_EAGER
                              ? phrase("RTS from %s, %s", source.text, tag.text)
                              : phrase("from %s, %s", source.text, tag.text);
    return held->counts[kind] > 1 ? phrase("%d: %s, ...", (int)held->counts[kind], entry.text)
                                  : entry;
}

static struct phrase attached_phrase(const struct holdings *held)
{
    if (held->counts[SPAN_ATTACHMENT] == 0)
        return phrase("none");
    return held->counts[SPAN_ATTACHED] == 0 ? phrase("empty")
                                            : size_phrase(held->bytes[SPAN_ATTACHED]);
}

static void draw_row(struct area area, int row, enum style style,
                     const struct phrase cells[COLUMN_COUNT])
{
    int queues = area.width - RANK_COLUMNS - 2 * BUFFER_COLUMNS;
    const int widths[COLUMN_COUNT] = {RANK_COLUMNS, queues / 2 - 2, queues - queues / 2 + 2,
                                      BUFFER_COLUMNS, BUFFER_COLUMNS + 1};
    for (int i = 0, column = 0; i < COLUMN_COUNT; column += widths[i++]) {
        g_autofree char *text = text_of(cells[i].text), *clipped = text_clip(text, widths[i] - 1);
        canvas_text(area, row, column, style, clipped);
    }
}

void queues_draw(const struct view *view, struct area area)
{
    const struct story *story = view->story;
    const struct event *event = view_step(view)->event;
    canvas_rule(area_take(&area, 1), "");
    if (story->trace->is_real) {
        canvas_text(area, 0, 0, STYLE_PLAIN,
                    _("Queues and buffers: unknown, because a real run cannot observe them."));
        return;
    }
    draw_row(area_take(&area, 1), 0, STYLE_STRONG,
             (struct phrase[]){phrase("rank"), phrase("expected queue"), phrase("unexpected queue"),
                               phrase("system buffer"), phrase("attached buffer")});
    int first = MIN(view->first_rank, MAX(0, story->trace->size - area.height));
    if (event && view->follows_cursor)
        first = MAX(first, event->rank + 1 - area.height);
    for (int rank = first; rank < MIN(story->trace->size, first + area.height); rank++) {
        struct holdings held = holdings_of(view, rank);
        struct phrase system =
            held.counts[SPAN_SYSTEM] ? size_phrase(held.bytes[SPAN_SYSTEM]) : phrase("empty");
        draw_row(area, rank - first, event && event->rank == rank ? STYLE_CURRENT : STYLE_PLAIN,
                 (struct phrase[]){phrase("%d", rank), queue_phrase(story, &held, SPAN_EXPECTED),
                                   queue_phrase(story, &held, SPAN_UNEXPECTED), system,
                                   attached_phrase(&held)});
    }
}
