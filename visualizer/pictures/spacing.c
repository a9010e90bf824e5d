/* Gives each step of a scene a column, as far to the left as the names and labels before it allow.
 */
#include "visualizer/pictures/scene.h"

enum { LANE_COLUMNS = 2, LABEL_ENDS_COLUMNS = 3, FINAL_COLUMNS = 3 };

/* A label that must fit between two steps, which are given by their positions. */
struct span {
    guint end, begin;
    int columns;
    bool has_head;
};

/* The room that the number of an arrow's other end takes beside a step. */
struct margins {
    int before, after;
};

static void add_span(GArray *spans, const struct scene *scene, uint32_t begin, uint32_t end,
                     const char *label, bool has_head)
{
    struct span span = {scene_position(scene, end), scene_position(scene, begin),
                        text_width(label) + LABEL_ENDS_COLUMNS, has_head};
    if (span.begin < span.end)
        g_array_append_val(spans, span);
}

static GArray *list_spans(const struct scene *scene)
{
    GArray *spans = ARRAY_OF(struct span);
    FOR_EACH_IN (const struct arrow, arrow, scene->arrows) {
        g_autofree char *label = scene->peer_columns ? NULL : arrow_label(scene->trace, arrow);
        if (label)
            add_span(spans, scene, arrow->begin, arrow->end, label, true);
    }
    FOR_EACH_IN (const struct box, box, scene->boxes)
        if (box->kind == BOX_LOOP ||
            (box_is_band(box) && box->kind < BOX_PATH && *box->label && !scene->peer_columns))
            add_span(spans, scene, box->begin, box->end, box->label, false);
    g_array_sort(spans, compare_steps);
    return spans;
}

/* An arrow's label stands before its head, so it must be clear of the last head on that lane. */
static void make_room(struct placed_step steps[], const struct span *span, GHashTable *last_heads,
                      guint lane)
{
    long start =
        MAX(steps[span->begin].column, span->has_head ? number_under(last_heads, lane) : 0);
    steps[span->end].column = MAX(steps[span->end].column, start + span->columns);
    if (span->has_head)
        g_hash_table_insert(last_heads, AS_KEY(lane), AS_KEY(steps[span->end].column));
}

static struct margins *list_margins(const struct scene *scene)
{
    const struct placed_step *steps = (struct placed_step *)scene->steps->data;
    struct margins *margins = g_new0(struct margins, scene->steps->len);
    FOR_EACH_IN (const struct arrow, arrow, scene->arrows) {
        guint tail = scene_position(scene, arrow->begin), head = scene_position(scene, arrow->end);
        if (steps[tail].step == arrow->begin)
            margins[tail].after = scene->peer_columns;
        if (steps[head].step == arrow->end)
            margins[head].before = scene->peer_columns;
    }
    return margins;
}

void scene_space_out(struct scene *scene)
{
    const struct trace *trace = scene->trace;
    struct placed_step *steps = (struct placed_step *)scene->steps->data;
    g_autoptr(GHashTable) free_from = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) last_heads = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) spans = list_spans(scene);
    g_autofree struct margins *margins = list_margins(scene);
    long widest = 0;
    for (guint i = 0, next = 0; i < scene->steps->len; i++) {
        struct event event = trace_event(trace, steps[i].step);
        guint lane = (guint)lane_of(trace, &event);
        steps[i].column = i ? steps[i - 1].column + 1 : 0;
        if (steps[i].step == trace_last_step(trace))
            steps[i].column = MAX(steps[i].column, widest) + FINAL_COLUMNS;
        if (scene->ruler != RULER_LABELLED || steps[i].step == 0)
            continue;
        steps[i].column = MAX(steps[i].column, number_under(free_from, lane) + margins[i].before);
        for (; next < spans->len && g_array_index(spans, struct span, next).end <= i; next++)
            make_room(steps, &g_array_index(spans, struct span, next), last_heads, lane);
        long end = steps[i].column + LANE_COLUMNS + margins[i].after +
                   (event.kind == EVENT_ENTER ? text_width(call_label(trace, &event)) : 0);
        g_hash_table_insert(free_from, AS_KEY(lane), AS_KEY(end));
        widest = MAX(widest, end);
    }
}
