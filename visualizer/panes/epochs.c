#include "visualizer/panes/epochs.h"

#include "visualizer/panes/panes.h"

static bool still_wants_lock(const struct view *view, const struct event *call)
{
    const struct trace *trace = view->trace;
    return call->kind == EVENT_ENTER &&
           (call->detail == TOPIC_LOCK_SHARED || call->detail == TOPIC_LOCK_EXCLUSIVE) &&
           trace_event(trace, lane_state(trace, lane_of(trace, call), view->cursor).step).kind !=
               EVENT_EPOCH;
}

/* The next rank may have a lock before the last one has heard that its unlock is done. */
static bool is_taken_over(const struct view *view, const GArray *all, const struct open_step *lock)
{
    if (!event_is_lock(&lock->event) || lock->until == NEVER ||
        lane_call(view->trace, lane_of(view->trace, &lock->event), lock->until) > view->cursor)
        return false;
    for (guint i = 0; i < all->len; i++) {
        const struct open_step *other = &g_array_index(all, struct open_step, i);
        if (other->step > lock->step && locks_conflict(&lock->event, &other->event))
            return true;
    }
    return false;
}

GArray *epochs_survey(const struct view *view)
{
    const struct trace *trace = view->trace;
    bool takes_all = trace->size <= MOST_SURVEYED_RANKS;
    int ranks[MOST_LISTED_RANKS], count = takes_all ? trace->size : pane_ranks(view, ranks);
    GArray *all = g_array_new(false, false, sizeof(struct open_step));
    for (int i = 0; i < count; i++) {
        g_autoptr(GArray) open = rank_list_open(trace, takes_all ? i : ranks[i], view->cursor);
        for (guint j = 0; j < open->len; j++) {
            struct lane_entry entry = g_array_index(open, struct lane_entry, j);
            struct open_step found = {trace_event(trace, entry.step), entry.step, entry.until};
            if (event_is_one_sided(&found.event) || still_wants_lock(view, &found.event))
                g_array_append_val(all, found);
        }
    }
    for (guint i = all->len; i-- > 0;)
        if (is_taken_over(view, all, &g_array_index(all, struct open_step, i)))
            g_array_remove_index(all, i);
    return all;
}
