/* The viewer's state, and the panes that show it. */
#ifndef VISUALIZER_VIEW_H
#define VISUALIZER_VIEW_H

#include "visualizer/canvas.h"
#include "visualizer/story.h"

struct view {
    const struct story *story;
    long *columns; /* of each step on the timeline */
    guint cursor;
    long first_column;
    int first_rank;
    int scroll; /* of the findings at the last step */
    bool follows_cursor, shows_help, has_quit;
};

static inline const struct moment *view_step(const struct view *view)
{
    return story_step(view->story, view->cursor);
}

/* layout.c. Steps go left to right in order, spaced so that names and labels fit; the caller frees.
 */
long *layout_columns(const struct story *story);
const char *call_label(const struct story *story, const struct event *event);
char *arrow_label(const struct story *story, const struct arrow *arrow);

/* timeline.c */
int timeline_rows(const struct view *view, int most);
void timeline_draw(struct view *view, struct area area);

/* queue_pane.c */
void queues_draw(const struct view *view, struct area area);

/* screen.c */
void screen_draw(struct view *view);

/* actions.c */
void view_handle_key(struct view *view, int key);
void help_draw(struct area area);

#endif
