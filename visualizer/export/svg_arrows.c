/* The arrows of the timeline in SVG, with their labels and their key. */
#include <math.h>

#include "visualizer/export/svg_picture.h"

static const struct {
    const char *colour, *attributes, *name;
} arrow_styles[ARROW_KIND_COUNT] = {
    {DATA_INK, "stroke-width=\"2\"", N_("eager message")},
    {CONTROL_INK, "stroke-width=\"2\" stroke-dasharray=\"9 5\"", N_("request to send")},
    {CONTROL_INK, "stroke-width=\"2\" stroke-dasharray=\"2 4\"", N_("clear to send")},
    {DATA_INK, "stroke-width=\"4.5\"", N_("data")},
};

struct label_box {
    double left, top, width;
};

static void draw_arrow_line(FILE *out, enum arrow_kind kind, double x1, double y1, double x2,
                            double y2)
{
    double angle = atan2(y2 - y1, x2 - x1);
    svg_line(out, x1, y1, x2 - 10 * cos(angle), y2 - 10 * sin(angle), arrow_styles[kind].colour,
             arrow_styles[kind].attributes);
    fprintf(out,
            "<path d=\"M0 0L-14 -6L-14 6Z\" fill=\"%s\" transform=\"translate(%.1f %.1f) "
            "rotate(%.1f)\"/>\n",
            arrow_styles[kind].colour, x2, y2, angle * 180 / G_PI);
}

static bool is_free(const GArray *labels, struct label_box box)
{
    FOR_EACH_IN (const struct label_box, other, labels)
        if (box.left < other->left + other->width && other->left < box.left + box.width &&
            fabs(box.top - other->top) < LABEL_HEIGHT)
            return false;
    return true;
}

/* As near the tail as there is room, since arrows that cross are still apart there. */
static void draw_label(const struct picture *self, GArray *labels, const struct arrow *arrow,
                       double x1, double y1, double x2, double y2)
{
    g_autofree char *label = arrow_label(self->trace, arrow);
    double height = MAX(1, fabs(y2 - y1));
    for (int drop = (int)MIN(LABEL_HEIGHT + 5, height / 2);
         *label && drop <= MAX(height / 2, MIN(height, self->lane_height - BOX_HEIGHT) - 9);
         drop += 3) {
        struct label_box box = {x1 + (x2 - x1) * drop / height + 6,
                                y1 + (y2 - y1) * drop / height - LABEL_HEIGHT / 2.0,
                                text_width(label) * 0.58 * SMALL_SIZE + 4};
        if (!is_free(labels, box))
            continue;
        g_array_append_val(labels, box);
        svg_box(self->out, box.left, box.top, box.width, LABEL_HEIGHT, "white");
        svg_text(self->out, box.left + 2, box.top + SMALL_SIZE - 1, SMALL_SIZE, "start",
                 arrow_styles[arrow->kind].colour, label);
        return;
    }
}

/* Of an arrow whose other lane is not drawn: a short piece above this one, with that rank's number.
 */
static void draw_arrow_end(const struct picture *self, const struct arrow *arrow)
{
    bool is_head = y_of(self, arrow->from) < 0;
    if (is_head && arrow->end > self->scene->last)
        return;
    double x = x_of(self, is_head ? arrow->end : arrow->begin),
           y = y_of(self, is_head ? arrow->to : arrow->from) - BOX_HEIGHT / 2.0,
           far_x = x + (is_head ? -END_WIDTH : END_WIDTH), far_y = y - END_HEIGHT;
    g_autofree char *other =
        g_strdup_printf("%d", rank_of_lane(self->trace, is_head ? arrow->from : arrow->to));
    if (is_head)
        draw_arrow_line(self->out, arrow->kind, far_x, far_y, x, y);
    else
        draw_arrow_line(self->out, arrow->kind, x, y, far_x, far_y);
    svg_text(self->out, far_x + (is_head ? -2 : 2), far_y + 6, SMALL_SIZE,
             is_head ? "end" : "start", arrow_styles[arrow->kind].colour, other);
}

/* Its line or, given the boxes of the labels so far, its label. */
static void draw_arrow(const struct picture *self, const struct arrow *arrow, GArray *labels)
{
    double x1 = x_of(self, arrow->begin), x2 = x_of(self, arrow->end), y1 = y_of(self, arrow->from),
           y2 = y_of(self, arrow->to);
    if (y1 < 0 || y2 < 0) {
        if (!labels)
            draw_arrow_end(self, arrow);
        return;
    }
    /* One that stays on its lane comes down on it from above. */
    bool stays = arrow->from == arrow->to;
    double edge = (y2 > y1 || stays ? 1 : -1) * BOX_HEIGHT / 2.0;
    y2 -= edge;
    y1 += stays ? -edge - 2 * END_HEIGHT : edge;
    if (stays && !labels)
        svg_line(self->out, x1, y2, x1, y1, arrow_styles[arrow->kind].colour,
                 arrow_styles[arrow->kind].attributes);
    if (labels)
        draw_label(self, labels, arrow, x1, y1, stays ? x1 : x2, stays ? y1 : y2);
    else
        draw_arrow_line(self->out, arrow->kind, x1, y1, x2, y2);
}

void picture_draw_arrows(const struct picture *self)
{
    const struct scene *scene = self->scene;
    g_autoptr(GArray) labels = ARRAY_OF(struct label_box);
    FOR_EACH_IN (const struct arrow, arrow, scene->arrows)
        draw_arrow(self, arrow, NULL);
    if (scene->ruler == RULER_LABELLED && !scene->peer_columns)
        FOR_EACH_IN (const struct arrow, arrow, scene->arrows)
            draw_arrow(self, arrow, labels);
}

static double meaning_width(const char *name)
{
    return 80 + text_width(name) * 0.6 * SMALL_SIZE;
}

/* Returns where the next goes. */
static double draw_meaning(FILE *out, double x, double y, const char *name)
{
    svg_text(out, x + 56, y, SMALL_SIZE, "start", SVG_GREY, name);
    return x + meaning_width(name);
}

static bool has_activity(const struct scene *scene, enum activity activity)
{
    FOR_EACH_IN (const struct box, box, scene->boxes)
        if (box->kind == BOX_ACTIVITY && box->activity == activity)
            return true;
    return false;
}

void picture_draw_key(const struct picture *self, double y)
{
    double x = LEFT;
    for (int kind = 0; kind < ARROW_KIND_COUNT; kind++) {
        bool is_used = false;
        FOR_EACH_IN (const struct arrow, arrow, self->scene->arrows)
            is_used |= (int)arrow->kind == kind && !arrow_fetches(self->trace, arrow);
        if (!is_used)
            continue;
        draw_arrow_line(self->out, kind, x, y - 5, x + 50, y - 5);
        x = draw_meaning(self->out, x, y, _(arrow_styles[kind].name));
    }
    if (has_activity(self->scene, ACTIVITY_WAITING)) {
        svg_box(self->out, x + 20, y - 14, 30, 18, WAITING_FILL);
        x = draw_meaning(self->out, x, y, _("waiting"));
    }
    if (has_activity(self->scene, ACTIVITY_COPYING)) {
        svg_box(self->out, x + 20, y - 14, 30, 18, COPYING_FILL);
        x = draw_meaning(self->out, x, y, _("copying"));
    }
    /* The plainest sign gives way when the row is full. */
    if (has_activity(self->scene, ACTIVITY_COMPUTING) &&
        x + meaning_width(_("computes")) <= self->width) {
        svg_line(self->out, x + 20, y - 5, x + 50, y - 5, SVG_INK, "stroke-width=\"3\"");
        draw_meaning(self->out, x, y, _("computes"));
    }
}
