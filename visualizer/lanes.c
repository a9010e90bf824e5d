/* Draws a scene's lanes on the canvas: what each does, its calls and steps, and the band under it.
 */
#include <math.h>

#include "visualizer/drawing.h"

enum { LEAST_NAME_COLUMNS = 3 };

int lanes_row_of(const struct view *view, int lane)
{
    const GArray *lanes = view->scene->lanes;
    int position = (int)lanes->len - 1;
    while (position >= 0 && g_array_index(lanes, int, position) > lane)
        position--;
    bool is_near = position >= 0 && (g_array_index(lanes, int, position) == lane ||
                                     (view->is_summary && view->is_fitted));
    return is_near        ? view->rows.top + position * view->rows.pitch
           : position < 0 ? -2
                          : view->lanes_area.height + 1;
}

/* Where a box lies. */
struct extent {
    int row;
    long first, last;
};

static struct extent extent_of(const struct drawing *self, const struct box *box)
{
    bool is_under = box_is_band(box) || box->kind == BOX_STATE;
    return (struct extent){lanes_row_of(self->view, box->lane) +
                               (is_under && self->view->rows.has_bands),
                           drawing_column(self, box->begin), drawing_column(self, box->end)};
}

static enum style style_from(const struct drawing *self, uint32_t step, enum style style)
{
    return step > self->view->cursor ? STYLE_FUTURE : style;
}

static enum style style_of_band(const struct box *box)
{
    static const enum style styles[] = {[BOX_EPOCH] = STYLE_EPOCH,
                                        [BOX_LOCK_WAIT] = STYLE_CONTROL,
                                        [BOX_PATH] = STYLE_ERROR,
                                        [BOX_DELAY] = STYLE_ERROR,
                                        [BOX_CAUSED_WAIT] = STYLE_WARNING};
    return styles[box->kind];
}

static enum glyph glyph_of_band(const struct box *box)
{
    return box->kind == BOX_EPOCH         ? GLYPH_EPOCH
           : box->kind == BOX_LOCK_WAIT   ? GLYPH_WAITING
           : box->kind == BOX_CAUSED_WAIT ? GLYPH_HELD_UP
                                          : GLYPH_MARKED;
}

/* Without a row of its own, an epoch shows where its rank computes, and a mark covers the lane. */
static void draw_band(struct drawing *self, const struct box *box, long now)
{
    struct extent at = extent_of(self, box);
    now = box->kind >= BOX_PATH ? LONG_MAX / 2 : now;
    for (long column = MAX(at.first, 0); column < MIN(at.last, self->area.width); column++)
        if (self->view->rows.has_bands || box->kind >= BOX_PATH ||
            canvas_shows(self->area, at.row, column, glyph(GLYPH_COMPUTING)))
            drawing_line(self, at.row, column, column, now, style_of_band(box), glyph_of_band(box),
                         COVER_FREE);
}

static void draw_background(struct drawing *self, const struct box *box)
{
    struct extent at = extent_of(self, box);
    long now = drawing_column(self, self->view->cursor);
    bool is_in_mpi = box->activity == ACTIVITY_WAITING || box->activity == ACTIVITY_COPYING;
    if (box->kind == BOX_ACTIVITY)
        drawing_line(self, at.row, at.first, at.last, now, is_in_mpi ? STYLE_CALL : STYLE_PLAIN,
                     (enum glyph)box->activity, COVER_FREE);
    else if (box->kind == BOX_LOOP ||
             (box->kind == BOX_STATE && box->end && self->view->rows.has_bands))
        drawing_line(self, at.row, at.first, at.last, now, STYLE_STATE, GLYPH_NONE, COVER_FREE);
    else if (box_is_band(box))
        draw_band(self, box, now);
}

/* The name of a long call stays in sight. */
static void draw_call(struct drawing *self, const struct box *box)
{
    const struct view *view = self->view;
    struct extent at = extent_of(self, box);
    bool is_stuck = box->end == NEVER && view->cursor == trace_last_step(view->trace) &&
                    !view->trace->is_partial;
    enum style style = is_stuck ? STYLE_ERROR : style_from(self, box->begin, STYLE_CALL);
    long start = MAX(at.first + 1, MIN(0, at.last - text_width(box->label)));
    g_autofree char *name = text_clip(box->label, (int)MIN(at.last - start, self->area.width));
    drawing_text(self, at.row, at.first, style, "[");
    if (text_width(name) >= MIN(LEAST_NAME_COLUMNS, text_width(box->label)))
        drawing_text(self, at.row, start, style, name);
    if (is_stuck)
        drawing_text(self, at.row, at.last, style, "X");
}

static void draw_mark(struct drawing *self, int row, long column, enum style style,
                      const char *mark)
{
    if (drawing_is_clear(self, row, column, column, COVER_LINE))
        drawing_text(self, row, column, style, mark);
}

/* As much of it as fits anywhere in the box. */
static void draw_name(struct drawing *self, const struct box *box, enum style style)
{
    struct extent at = extent_of(self, box);
    g_autofree char *padded = g_strconcat(" ", box->label, " ", NULL);
    style = style_from(self, box->begin, style);
    if (!*box->label || at.last - at.first < 2 || at.last <= 0 || at.first >= self->area.width ||
        (box_is_band(box) &&
         drawing_label(self, at.row, at.first + 1, at.last - 1, COVER_FREE, style, padded)))
        return;
    int width = MIN(text_width(box->label), self->area.width);
    /* Half a number would name another rank. */
    for (int least = box->kind == BOX_STATE ? MIN(width, LEAST_NAME_COLUMNS) : width;
         width >= least; width--) {
        g_autofree char *name = text_clip(box->label, width);
        if (drawing_label(self, at.row, at.first + 1, at.last - 1, COVER_FREE, style, name))
            return;
    }
}

static void draw_enclosed(struct drawing *self, const struct box *box, const char *opening,
                          const char *closing)
{
    struct extent at = extent_of(self, box);
    draw_mark(self, at.row, at.first, style_from(self, box->begin, STYLE_STATE), opening);
    draw_mark(self, at.row, at.last, style_from(self, box->end, STYLE_STATE), closing);
    draw_name(self, box, STYLE_STATE);
}

static void draw_step(struct drawing *self, uint32_t step)
{
    static const char *const marks[EVENT_KIND_COUNT] = {
        [EVENT_LEAVE] = "]", [EVENT_EXIT] = "|", [EVENT_OUTPUT] = "\"", [EVENT_CHOICE] = "?"};
    const struct view *view = self->view;
    struct event event = trace_event(view->trace, step);
    if (trace_has_event(view->trace, step) && event.kind != EVENT_ENTER &&
        filter_admits(&view->filter, view->trace, step))
        draw_mark(self, lanes_row_of(view, lane_of(view->trace, &event)),
                  drawing_column(self, step),
                  style_from(self, step, event.kind == EVENT_LEAVE ? STYLE_CALL : STYLE_PLAIN),
                  event.kind < EVENT_KIND_COUNT && marks[event.kind] ? marks[event.kind] : "o");
}

static void finish(struct drawing *self)
{
    const struct view *view = self->view;
    if (view->rows.pitch == 1)
        arrows_draw_current(self);
    if (view_lane(view) >= 0)
        drawing_text(self, lanes_row_of(view, view_lane(view)), drawing_column(self, view->cursor),
                     STYLE_CURRENT, glyph(GLYPH_CURRENT));
    g_free(self->cover);
}

void lanes_draw(const struct view *view)
{
    struct drawing self = drawing_new(view);
    const GArray *boxes = view->scene->boxes;
    FOR_EACH_IN (const struct box, box, boxes)
        draw_background(&self, box);
    FOR_EACH_IN (const struct box, box, boxes)
        if (box->kind == BOX_CALL)
            draw_call(&self, box);
        else if (box->kind == BOX_LOOP)
            draw_enclosed(&self, box, "(", ")");
    FOR_EACH_IN (const struct box, box, boxes)
        if (box->kind == BOX_STATE && box->end)
            draw_enclosed(&self, box, "{", "}");
    FOR_EACH_IN (const struct placed_step, placed, view->scene->steps)
        draw_step(&self, placed->step);
    arrows_draw(&self);
    FOR_EACH_IN (const struct box, box, boxes)
        if (box_is_band(box))
            draw_name(&self, box, style_of_band(box));
    finish(&self);
}

void lanes_draw_summary(const struct view *view)
{
    const struct scene *scene = view->scene;
    int width = view->lanes_area.width;
    g_autofree uint32_t *edges = g_new(uint32_t, (size_t)width + 1);
    for (int column = 0; column <= width; column++)
        edges[column] = scene_step_at(scene, column);
    for (guint row = 0; row < scene->lanes->len; row++) {
        for (int column = 0; column < width; column++) {
            double share = scene_mpi_share(scene, g_array_index(scene->lanes, int, row),
                                           edges + column, column, column + 1);
            if (share >= 0)
                canvas_text(view->lanes_area, (int)row, column,
                            edges[column] > view->cursor && view->cursor > 0 ? STYLE_FUTURE
                                                                             : STYLE_CALL,
                            glyph(GLYPH_FIRST_LEVEL + (int)lround(share * (GLYPH_LEVELS - 1))));
        }
    }
    struct drawing self = drawing_new(view);
    finish(&self);
}
