/* Whom a lane's call is waiting for at the cursor, and why. */
#ifndef VISUALIZER_PANES_WAITER_H
#define VISUALIZER_PANES_WAITER_H

#include "visualizer/panes/epochs.h"

enum { MOST_EDGES = 6 };

struct edge {
    int target; /* or ANY_RANK if it is no single rank */
    bool is_endless;
    struct phrase reason;
};

struct waiter {
    struct event call;
    uint32_t call_step; /* 0 outside a call */
    bool is_endless;
    int count; /* also of the edges that did not fit */
    struct edge edges[MOST_EDGES];
};

/* `epochs` comes from epochs_survey. */
void waiter_at(const struct view *view, int lane, const GArray *epochs, struct waiter *waiter);

#endif
