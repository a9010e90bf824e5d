/* A lane for each rank, with its calls, its events and the arrows between lanes. */
#include "visualizer/view.h"

/* A roomy lane has a row above and a row below for arrows; tight ones share those rows. */
enum { ROOMY_ROWS = 3, TIGHT_ROWS = 2, MARGIN_COLUMNS = 12, MOST_STRETCH = 3 };

struct frame {
    const struct view *view;
    struct area area;
    int lane_rows, lane_count;
    long stretch; /* a short story is spread over the width */
};

int timeline_rows(const struct view *view, int most)
{
    int size = view->story->trace->size;
    return size * ROOMY_ROWS <= most ? size * ROOMY_ROWS
                                     : MIN(size, most / TIGHT_ROWS) * TIGHT_ROWS;
}

static int row_of(const struct frame *frame, int rank)
{
    return (rank - frame->view->first_rank) * frame->lane_rows + 1;
}

static long column_of(const struct frame *frame, guint number)
{
    return frame->stretch * frame->view->columns[MIN(number, story_last(frame->view->story))] -
           frame->view->first_column;
}

/* What lies after the cursor has not happened yet. */
static void draw_stretch(const struct frame *frame, int row, long first, long last,
                         enum style style, const cchar_t *glyph)
{
    long now = column_of(frame, frame->view->cursor);
    canvas_line(frame->area, row, first, MIN(last, now), style, glyph);
    canvas_line(frame->area, row, MAX(first, now + 1), last, STYLE_FUTURE, glyph);
}

static void draw_call(const struct frame *frame, int row, const struct span *call)
{
    const struct view *view = frame->view;
    const struct story *story = view->story;
    const char *label = call_label(story, story_step(story, call->begin)->event);
    long first = column_of(frame, call->begin),
         last = MAX(column_of(frame, call->end), first + text_width(label));
    if (last < 0 || first >= frame->area.width)
        return;
    bool is_stuck =
        call->end == NEVER && view->cursor == story_last(story) && !story->trace->is_partial;
    enum style style = is_stuck ? STYLE_ERROR : STYLE_CALL;
    draw_stretch(frame, row, first, last, style, WACS_T_HLINE);
    if (call->begin > view->cursor)
        style = STYLE_FUTURE;
    canvas_glyph(frame->area, row, first, style, WACS_T_LTEE);
    /* The name of a long call stays in sight. */
    canvas_text(frame->area, row, MAX(first + 1, MIN(0, last - text_width(label))), style, label);
    if (is_stuck)
        canvas_text(frame->area, row, last, style, "X");
}

static void draw_lane(const struct frame *frame, int rank)
{
    const struct lane *lane = &frame->view->story->lanes[rank];
    int row = row_of(frame, rank);
    draw_stretch(frame, row, column_of(frame, 0), column_of(frame, lane->exit), STYLE_PLAIN,
                 WACS_HLINE);
    for (guint i = 0; i < lane->spans->len; i++) {
        const struct span *span = &g_array_index(lane->spans, struct span, i);
        if (span->kind == SPAN_CALL)
            draw_call(frame, row, span);
    }
}

/* Down or up from the sender to the row beside the receiver's lane, then along it. */
static void draw_arrow(const struct frame *frame, const struct arrow *arrow, enum style style)
{
    bool goes_down = arrow->to >= arrow->from;
    int from = row_of(frame, arrow->from), along = row_of(frame, arrow->to) + (goes_down ? -1 : 1);
    long first = column_of(frame, arrow->begin), last = column_of(frame, arrow->end);
    for (int row = MAX(MIN(from, along) + 1, 0); row < MIN(MAX(from, along), frame->area.height);
         row++)
        if (!canvas_has_letter(frame->area, row, first))
            canvas_glyph(frame->area, row, first, style, WACS_VLINE);
    canvas_glyph(frame->area, along, first, style, along > from ? WACS_LLCORNER : WACS_ULCORNER);
    if (style == STYLE_FUTURE)
        canvas_line(frame->area, along, first + 1, last, style, WACS_HLINE);
    else
        draw_stretch(frame, along, first + 1, last, style, WACS_HLINE);
    g_autofree char *label = arrow_label(frame->view->story, arrow);
    canvas_text(frame->area, along, last - text_width(label) - 1, style, label);
}

static void draw_head(const struct frame *frame, const struct arrow *arrow, enum style style)
{
    bool goes_down = arrow->to >= arrow->from;
    if (arrow->end != NEVER)
        canvas_glyph(frame->area, row_of(frame, arrow->to) + (goes_down ? -1 : 1),
                     column_of(frame, arrow->end),
                     arrow->end > frame->view->cursor ? STYLE_FUTURE : style,
                     goes_down ? WACS_DARROW : WACS_UARROW);
}

static enum style style_of(const struct view *view, const struct arrow *arrow)
{
    if (arrow->begin == view->cursor || arrow->end == view->cursor)
        return STYLE_CURRENT;
    if (arrow->begin > view->cursor)
        return STYLE_FUTURE;
    return arrow->kind == ARROW_REQUEST || arrow->kind == ARROW_CLEAR ? STYLE_CONTROL : STYLE_DATA;
}

static void draw_arrows(const struct frame *frame,
                        void (*draw)(const struct frame *, const struct arrow *, enum style))
{
    static const enum style back_to_front[] = {STYLE_FUTURE, STYLE_CONTROL, STYLE_DATA,
                                               STYLE_CURRENT};
    const GArray *arrows = frame->view->story->arrows;
    for (size_t layer = 0; layer < G_N_ELEMENTS(back_to_front); layer++) {
        for (guint i = 0; i < arrows->len; i++) {
            const struct arrow *arrow = &g_array_index(arrows, struct arrow, i);
            if (column_of(frame, arrow->begin) >= frame->area.width)
                break;
            if (column_of(frame, arrow->end) >= 0 &&
                style_of(frame->view, arrow) == back_to_front[layer])
                draw(frame, arrow, back_to_front[layer]);
        }
    }
}

static void draw_events(const struct frame *frame)
{
    const struct view *view = frame->view;
    for (guint number = 1;
         number < story_last(view->story) && column_of(frame, number) < frame->area.width;
         number++) {
        const struct event *event = story_step(view->story, number)->event;
        long column = column_of(frame, number);
        int row = row_of(frame, event->rank);
        enum style style = number > view->cursor ? STYLE_FUTURE : STYLE_CALL;
        if (number == view->cursor)
            canvas_glyph(frame->area, row, column, STYLE_CURRENT, WACS_DIAMOND);
        else if (event->kind == EVENT_LEAVE)
            canvas_glyph(frame->area, row, column, style, WACS_T_RTEE);
        else if (event->kind != EVENT_ENTER && column >= 0 &&
                 !canvas_has_letter(frame->area, row, column))
            canvas_text(frame->area, row, column,
                        number > view->cursor ? STYLE_FUTURE : STYLE_PLAIN,
                        event->kind == EVENT_EXIT ? "|" : "o");
    }
}

static void bring_cursor_into_sight(struct view *view, const struct frame *frame)
{
    const struct event *event = view_step(view)->event;
    long column = view->columns[view->cursor], width = frame->area.width;
    view->first_column =
        CLAMP(view->first_column, column + 2L * MARGIN_COLUMNS - width, column - MARGIN_COLUMNS);
    view->first_column =
        MAX(0, MIN(view->first_column, view->columns[story_last(view->story)] + 2 - width));
    if (event && view->follows_cursor)
        view->first_rank =
            CLAMP(view->first_rank, event->rank + 1 - frame->lane_count, event->rank);
    view->first_rank = MAX(0, MIN(view->first_rank, view->story->trace->size - frame->lane_count));
}

void timeline_draw(struct view *view, struct area area)
{
    int size = view->story->trace->size;
    g_autofree char *widest = text_of(phrase("rank %d", size - 1).text);
    int label_width = text_width(widest) + 1;
    struct frame frame = {
        view,
        {area.top, area.left + label_width, area.height, area.width - label_width},
        size * ROOMY_ROWS <= area.height ? ROOMY_ROWS : TIGHT_ROWS,
        0,
        1};
    frame.stretch =
        CLAMP((frame.area.width - 2) / view->columns[story_last(view->story)], 1, MOST_STRETCH);
    frame.lane_count = MIN(size, area.height / frame.lane_rows);
    bring_cursor_into_sight(view, &frame);
    const struct event *event = view_step(view)->event;
    for (int rank = view->first_rank; rank < view->first_rank + frame.lane_count; rank++) {
        g_autofree char *label = text_of(phrase("rank %d", rank).text);
        canvas_text(area, row_of(&frame, rank), 0,
                    event && event->rank == rank ? STYLE_CURRENT : STYLE_PLAIN, label);
        draw_lane(&frame, rank);
    }
    draw_arrows(&frame, draw_arrow);
    draw_arrows(&frame, draw_head);
    draw_events(&frame);
}
