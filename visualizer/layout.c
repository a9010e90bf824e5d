/* Where each step lies on the timeline. */
#include <string.h>

#include "visualizer/view.h"

enum { STEP_COLUMNS = 1, LANE_COLUMNS = 2, ARROW_ENDS_COLUMNS = 2, FINAL_COLUMNS = 3 };

const char *call_label(const struct story *story, const struct event *event)
{
    const char *name = trace_function(story->trace, event->function);
    return g_str_has_prefix(name, "MPI_") ? name + strlen("MPI_") : name;
}

char *arrow_label(const struct story *story, const struct arrow *arrow)
{
    const struct event *event = story_step(story, arrow->begin)->event;
    if (event->kind == EVENT_ISSUE)
        return g_strdup(call_label(story, event));
    bool has_tag = !context_is_collective(event->context);
    switch (arrow->kind) {
    case ARROW_MESSAGE:
        return text_of(has_tag ? tag_phrase(event->tag).text : "");
    case ARROW_REQUEST:
        return text_of(
            (has_tag ? phrase("RTS %s", tag_phrase(event->tag).text) : phrase("RTS")).text);
    case ARROW_CLEAR:
        return text_of(phrase("CTS").text);
    default:
        return text_of(phrase("data").text);
    }
}

long *layout_columns(const struct story *story)
{
    guint last = story_last(story), next_arrow = 0;
    /* Until a step is placed, its entry holds the least column that an arrow into it needs. */
    long *columns = g_new0(long, last + 1);
    g_autofree long *lane_free_from = g_new0(long, (size_t)story->trace->size);
    for (guint number = 1; number < last; number++) {
        const struct event *event = story_step(story, number)->event;
        long column = MAX(columns[number],
                          MAX(columns[number - 1] + STEP_COLUMNS, lane_free_from[event->rank]));
        columns[number] = column;
        lane_free_from[event->rank] =
            column + LANE_COLUMNS +
            (event->kind == EVENT_ENTER ? text_width(call_label(story, event)) : 0);
        columns[last] = MAX(columns[last], lane_free_from[event->rank]);
        for (; next_arrow < story->arrows->len; next_arrow++) {
            const struct arrow *arrow = &g_array_index(story->arrows, struct arrow, next_arrow);
            if (arrow->begin > number)
                break;
            g_autofree char *label = arrow_label(story, arrow);
            guint end = MIN(arrow->end, last);
            columns[end] = MAX(columns[end], column + text_width(label) + ARROW_ENDS_COLUMNS);
        }
    }
    columns[last] += FINAL_COLUMNS;
    return columns;
}
