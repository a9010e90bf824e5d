/* The timeline as SVG, sized for a slide. A short run has its messages' steps numbered and
 * narrated. */
#include <math.h>

#include "base/units.h"
#include "visualizer/export/formats.h"
#include "visualizer/export/svg_picture.h"

static void draw_activity(FILE *out, enum activity activity, double x1, double x2, double y)
{
    if (activity == ACTIVITY_WAITING || activity == ACTIVITY_COPYING)
        svg_box(out, x1, y - BOX_HEIGHT / 2.0, x2 - x1 + 0.5, BOX_HEIGHT,
                activity == ACTIVITY_WAITING ? WAITING_FILL : COPYING_FILL);
    else if (activity != ACTIVITY_NONE)
        svg_line(out, x1, y, x2, y, SVG_INK,
                 activity == ACTIVITY_COMPUTING     ? "stroke-width=\"3\""
                 : activity == ACTIVITY_OVERLAPPING ? "stroke-width=\"7\""
                                                    : "stroke-dasharray=\"2 4\"");
}

static void draw_state(FILE *out, const struct box *box, double x1, double x2, double y)
{
    g_autofree char *colour =
        g_strndup(box->colour, strspn(box->colour, G_CSET_a_2_z G_CSET_A_2_Z));
    svg_box(out, x1, y - BOX_HEIGHT / 2.0 - 9, MAX(x2 - x1, 3), 6, *colour ? colour : "purple");
    svg_text(out, x1, y - BOX_HEIGHT / 2.0 - 13, SMALL_SIZE, "start", SVG_INK, box->label);
}

/* In smaller letters if need be. */
static void draw_name(FILE *out, const char *name, double x1, double x2, double y)
{
    int size = (int)MIN(SMALL_SIZE, (x2 - x1 - 3) / (MAX(1, text_width(name)) * 0.55));
    if (size >= LEAST_SIZE)
        svg_text(out, x1 + 3, y + size * 0.36, size, "start", SVG_INK, name);
}

static void draw_call(FILE *out, const char *name, bool is_stuck, double x1, double x2, double y)
{
    if (is_stuck)
        svg_box(out, x1, y - BOX_HEIGHT / 2.0, x2 - x1, BOX_HEIGHT, STUCK_FILL);
    fprintf(
        out,
        "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"none\" stroke=\"%s\"/>\n",
        x1, y - BOX_HEIGHT / 2.0, MAX(x2 - x1, 1), BOX_HEIGHT, is_stuck ? ERROR_INK : "#3b6ea8");
    draw_name(out, name, x1, x2, y);
    if (is_stuck)
        svg_text(out, x2 - 4, y + 5, SMALL_SIZE, "end", ERROR_INK, _("never returns"));
}

/* A folded loop on the lane, or a part of the band under it. */
static void draw_stretch(FILE *out, const struct box *box, double x1, double x2, double y)
{
    double height = box->kind == BOX_LOOP ? BOX_HEIGHT : EPOCH_HEIGHT,
           top = box->kind == BOX_LOOP ? y - BOX_HEIGHT / 2.0 : y + BOX_HEIGHT / 2.0 + 2;
    svg_box(out, x1, top, MAX(x2 - x1 - 2, 1), height,
            box->kind == BOX_LOOP          ? LOOP_FILL
            : box->kind == BOX_EPOCH       ? EPOCH_FILL
            : box->kind == BOX_CAUSED_WAIT ? COPYING_FILL
                                           : STUCK_FILL);
    draw_name(out, box->label, x1, x2, top + height / 2);
}

static void draw_box(const struct picture *self, const struct box *box)
{
    double x1 = x_of(self, box->begin), x2 = x_of(self, box->end), y = y_of(self, box->lane);
    if (box->kind == BOX_ACTIVITY)
        draw_activity(self->out, box->activity, x1, x2, y);
    else if (box->kind == BOX_STATE)
        draw_state(self->out, box, x1, box->end ? x2 : x1, y);
    else if (box->kind != BOX_CALL)
        draw_stretch(self->out, box, x1, x2, y);
    else
        draw_call(self->out, box->label, box->end == NEVER && !self->trace->is_partial, x1, x2, y);
}

static void draw_bands(const struct picture *self)
{
    double cell = (self->width - LEFT - MARGIN) / BAND_CELLS;
    uint32_t edges[BAND_CELLS + 1];
    for (int i = 0; i <= BAND_CELLS; i++)
        edges[i] = scene_step_at(self->scene, i * cell);
    FOR_EACH_IN (const int, lane, self->scene->lanes) {
        for (int i = 0; i < BAND_CELLS; i++) {
            double share = scene_mpi_share(self->scene, *lane, edges + i, i * cell, (i + 1) * cell);
            g_autofree char *fill = g_strdup_printf("rgb(%.0f,%.0f,%.0f)", 232 - 199 * share,
                                                    232 - 130 * share, 232 - 60 * share);
            if (share >= 0)
                svg_box(self->out, LEFT + i * cell, y_of(self, *lane) - self->lane_height * 0.42,
                        cell + 0.5, self->lane_height * 0.84, fill);
        }
    }
}

static void draw_number(FILE *out, double x, double y, guint number)
{
    g_autofree char *text = g_strdup_printf("%u", number);
    fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"10\" fill=\"%s\"/>\n", x, y, SVG_INK);
    svg_text(out, x, y + 4.5, SMALL_SIZE - 1, "middle", "white", text);
}

/* This and the next return the height that they take; with no `out`, that is all they do. */
static double draw_groups(const struct picture *self, FILE *out, double top)
{
    double y = top;
    FOR_EACH_IN (const int, lane, self->scene->lanes) {
        int rank = rank_of_lane(self->trace, *lane);
        g_autofree char *text =
            text_of(filter_group_phrase(self->scene->filter, self->trace, rank).text);
        if (!*text || *lane != first_lane_of(self->trace, rank))
            continue;
        if (out)
            svg_text(out, MARGIN + 30, y, TEXT_SIZE, "start", SVG_GREY, text);
        y += LINE_HEIGHT;
    }
    return y - top;
}

static double draw_captions(const struct picture *self, FILE *out, double top)
{
    const struct trace *trace = self->trace;
    bool tells_ending = self->scene->last == trace_last_step(trace) &&
                        (trace->findings->len > 0 || trace->is_partial);
    double y = top + draw_groups(self, out, top);
    for (guint i = 0; i < self->narrated->len + tells_ending; i++) {
        uint32_t step = i < self->narrated->len ? g_array_index(self->narrated, uint32_t, i)
                                                : trace_last_step(trace);
        struct event event = trace_event(trace, step);
        g_autofree char *sentence = narrate(trace, step);
        g_autoptr(GPtrArray) lines = text_wrap("", sentence, CAPTION_COLUMNS);
        if (out && i < self->narrated->len) {
            int lane = lane_of(trace, &event),
                side = lane == g_array_index(self->scene->lanes, int, 0) ? -1 : 1;
            draw_number(out, x_of(self, step), y_of(self, lane) + side * 27, i + 1);
            draw_number(out, MARGIN + 10, y - 5, i + 1);
        }
        for (guint line = 0; line < lines->len; line++) {
            if (out)
                svg_text(out, MARGIN + 30, y, TEXT_SIZE, "start",
                         i < self->narrated->len ? SVG_INK : ERROR_INK, lines->pdata[line]);
            y += LINE_HEIGHT;
        }
    }
    return y - top;
}

static void choose_narrated_steps(struct picture *self)
{
    FOR_EACH_IN (const struct placed_step, placed, self->scene->steps) {
        struct event event = trace_event(self->trace, placed->step);
        if ((event_is_of_message(&event) && event.kind != EVENT_SENT &&
             !context_is_collective(event.context)) ||
            event.kind == EVENT_ISSUE || event.kind == EVENT_LAND)
            g_array_append_val(self->narrated, placed->step);
    }
    if (self->narrated->len > MOST_NARRATED_STEPS)
        g_array_set_size(self->narrated, 0);
}

static int full_lane_height(const struct scene *scene)
{
    bool is_compact = scene->peer_columns;
    FOR_EACH_IN (const struct box, box, scene->boxes)
        is_compact &= !box_is_band(box) && box->kind != BOX_STATE;
    return scene->lanes->len <= 4 ? LANE_HEIGHT
           : is_compact           ? COMPACT_LANE_HEIGHT
                                  : LANE_HEIGHT * 2 / 3;
}

/* Returns whether each step can be drawn. */
static bool lay_out(struct picture *self, const struct export_request *request)
{
    struct scene *scene = self->scene;
    const GArray *lanes = request->filter->lanes;
    scene_choose_lanes(scene, (int)MIN(lanes->len, MOST_BANDS), SPREAD_OUT, -1,
                       trace_first_finding(self->trace));
    bool is_detailed =
        lanes->len <= MOST_DRAWN_LANES &&
        scene_reach(scene, request->first, MOST_DRAWN_STEPS, INT_MAX) >= request->last;
    scene->ruler = request->is_by_time || !is_detailed ? RULER_TIME : RULER_LABELLED;
    scene->first = request->first;
    scene->last = request->last;
    scene->peer_columns = lanes->len > MOST_ROOMY_LANES;
    if (is_detailed)
        scene_fill(scene, request->first, request->last);
    if (is_detailed && scene->ruler == RULER_LABELLED)
        choose_narrated_steps(self);
    bool is_timed = scene->ruler == RULER_TIME;
    scene->offset = is_timed ? scene_value_of(scene, request->first) : 0;
    double extent = scene_column(scene, request->last),
           wanted = (extent + 8) * COLUMN_WIDTH + LEFT + MARGIN;
    extent = is_timed ? scene_value_of(scene, request->last) - scene->offset : extent;
    self->width = is_timed ? LEAST_WIDTH : CLAMP(wanted, LEAST_WIDTH, MOST_WIDTH);
    scene->scale = MAX(extent, 1) / (self->width - LEFT - MARGIN);
    self->lane_height = is_detailed
                            ? full_lane_height(scene)
                            : MAX(BAND_HEIGHT, MIN(3 * BAND_HEIGHT, 480 / (int)scene->lanes->len));
    return is_detailed;
}

/* The least of 1, 2, 5, 10, 20 and so on that is at least this. */
static double round_interval(double least)
{
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void draw_time_axis(const struct picture *self, double y)
{
    enum { MOST_INTERVALS = 7 };
    const struct scene *scene = self->scene;
    double room = self->width - LEFT - MARGIN,
           interval = round_interval(MAX(1, room * scene->scale / MOST_INTERVALS));
    for (int tick = 0; tick <= MOST_INTERVALS; tick++) {
        double ns = (ceil(scene->offset / interval) + tick) * interval,
               x = (ns - scene->offset) / scene->scale;
        if (x > room + 1)
            break;
        g_autofree char *time = text_of(duration_phrase((uint64_t)MIN(ns, 1e19)).text);
        svg_line(self->out, LEFT + x, y, LEFT + x, y + 6, SVG_GREY, "");
        svg_text(self->out, LEFT + x, y + 22, SMALL_SIZE, x > room - MARGIN ? "end" : "middle",
                 SVG_GREY, time);
    }
}

static void draw_lane_name(const struct picture *self, int lane, bool is_detailed)
{
    g_autofree char *name = filter_lane_name(self->scene->filter, self->trace, lane);
    bool is_named =
        finding_names(trace_first_finding(self->trace), rank_of_lane(self->trace, lane));
    svg_text(self->out, LEFT - 12, y_of(self, lane) + 5,
             is_detailed && text_width(name) <= LONGEST_LANE_NAME ? TEXT_SIZE + 2 : SMALL_SIZE,
             "end", is_named ? ERROR_INK : SVG_INK, name);
}

struct phrase export_svg(const struct trace *trace, const struct export_request *request)
{
    g_autoptr(GArray) narrated = ARRAY_OF(uint32_t);
    struct picture self = {request->out, trace, scene_new(trace, request->filter, RULER_LABELLED),
                           .narrated = narrated};
    const struct scene *scene = self.scene;
    bool is_detailed = lay_out(&self, request);
    double bottom = TOP + scene->lanes->len * self.lane_height,
           key = bottom + (scene->ruler == RULER_TIME ? 52 : 20);
    g_autofree char *title = narrate_setting(trace);
    svg_begin(self.out, self.width, key + draw_captions(&self, NULL, 0) + MARGIN, title);
    svg_text(self.out, MARGIN, TOP - 22, TITLE_SIZE, "start", SVG_INK, title);
    FOR_EACH_IN (const int, lane, scene->lanes) {
        draw_lane_name(&self, *lane, is_detailed);
        FOR_EACH_IN (const struct box, box, scene->boxes)
            if (box->lane == *lane)
                draw_box(&self, box);
    }
    picture_draw_arrows(&self);
    if (scene->ruler == RULER_TIME)
        draw_time_axis(&self, bottom);
    if (is_detailed) {
        picture_draw_key(&self, key);
    } else {
        draw_bands(&self);
        svg_text(self.out, LEFT, key, SMALL_SIZE, "start", SVG_GREY,
                 _("Darker means more of the time in MPI. --steps and --ranks pick a part to draw "
                   "in full."));
    }
    draw_captions(&self, self.out, key + 36);
    svg_end(self.out);
    scene_free(self.scene);
    return (struct phrase){""};
}
