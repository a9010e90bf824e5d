/* What is open on the windows at the cursor, whichever ranks the filter shows. */
#ifndef VISUALIZER_PANES_EPOCHS_H
#define VISUALIZER_PANES_EPOCHS_H

#include "visualizer/view.h"

/* Of a larger job, only the ranks that the pane lists are looked at. */
enum { MOST_SURVEYED_RANKS = 256 };

struct open_step {
    struct event event;
    uint32_t step, until;
};

/* Windows, epochs, transfers that have not landed, and calls that still want a lock, by rank. */
GArray *epochs_survey(const struct view *view);

#endif
