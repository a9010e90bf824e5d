/* Finds the critical path by walking back from the last event, always to what it had to wait for.
 */
#include "tracer/analysis/marks.h"
#include "tracer/analysis/profile.h"
#include "tracer/analysis/waits.h"

struct walk {
    const struct trace *trace;
    uint32_t *ends; /* by lane: the position after its last entry that the walk has yet to pass */
};

static uint32_t end_before(struct walk *self, int lane, uint32_t step)
{
    uint32_t *end = &self->ends[lane];
    for (uint32_t first = lane_start(self->trace, lane);
         *end > first && lane_entry(self->trace, *end - 1).step >= step;)
        --*end;
    return *end;
}

/* Whether the event is the rank's own doing, and not something that reaches it. */
static bool is_own(const struct event *event)
{
    return (!event_is_of_message(event) || event->kind == EVENT_SEND ||
            event->kind == EVENT_POST) &&
           event->kind != EVENT_LAND && event->kind != EVENT_CHOICE;
}

/* The lane's last own event, unless its call has since had to wait for a transfer. */
static uint32_t cause_in_lane(struct walk *self, int lane, uint32_t step)
{
    const struct trace *trace = self->trace;
    struct event call = {.kind = EVENT_KIND_COUNT};
    for (uint32_t first = lane_start(trace, lane), position = end_before(self, lane, step);
         position > first; position--) {
        struct lane_entry entry = lane_entry(trace, position - 1);
        struct event earlier = trace_event(trace, entry.step);
        if (is_own(&earlier))
            return entry.step;
        if (!entry.is_inside)
            continue;
        if (call.kind != EVENT_ENTER)
            call = trace_event(trace, lane_call_before(trace, lane, position));
        if (event_ends_wait(&earlier, &call))
            return entry.step;
    }
    return 0;
}

/* What started a thread or a spawned rank. */
static uint32_t cause_of_lane(struct walk *self, const struct event *event, uint32_t step)
{
    uint32_t cause =
        event->thread ? cause_in_lane(self, first_lane_of(self->trace, event->rank), step) : 0;
    while (!cause && --step > 0) {
        struct event other = trace_event(self->trace, step);
        if (other.kind == EVENT_SPAWN && event->rank >= other.peer &&
            event->rank - other.peer < other.tag)
            cause = step;
    }
    return cause;
}

static uint32_t cause_of(struct walk *self, const struct event *event, uint32_t step)
{
    const struct trace *trace = self->trace;
    uint32_t prior = step_link(trace, step).prior;
    bool follows_transfer = !is_own(event) && prior &&
                            (event->kind != EVENT_MATCH || event->detail == MATCH_ON_ARRIVAL);
    if (follows_transfer && !trace->is_real)
        return prior;
    struct event sibling = {.rank = event->rank, .thread = (uint16_t)event->tag};
    bool is_let_go = event->kind == EVENT_THREAD && !event_stops_thread(event) && event->tag >= 0;
    uint32_t cause = cause_in_lane(self, lane_of(trace, is_let_go ? &sibling : event), step);
    /* A real run has no matches to say whether the message or the receive came first. */
    if (follows_transfer)
        return MAX(prior, cause);
    if (!cause)
        return cause_of_lane(self, event, step);
    return trace_event(trace, cause).kind == EVENT_ENTER ? wait_ended_by(trace, cause, step)
                                                         : cause;
}

static enum path_part part_between(struct walk *self, const struct event *earlier, uint32_t cause,
                                   const struct event *event, uint32_t step)
{
    if (!cause)
        return PATH_COMPUTING;
    if (earlier->rank != event->rank ||
        (!is_own(event) && cause == step_link(self->trace, step).prior))
        return PATH_IN_TRANSIT;
    struct lane_entry state =
        lane_entry(self->trace, end_before(self, lane_of(self->trace, earlier), cause + 1) - 1);
    return state.is_paused                                 ? PATH_UNTRACED
           : state.is_inside && event->kind != EVENT_ENTER ? PATH_IN_MPI
                                                           : PATH_COMPUTING;
}

/* The walk goes back in time, so a lane's mark grows at its beginning. */
static void mark_path(GArray *marks, int lane, uint32_t cause, uint32_t step)
{
    struct lane_mark *latest =
        marks->len ? &g_array_index(marks, struct lane_mark, marks->len - 1) : NULL;
    if (latest && latest->lane == lane && latest->begin == step)
        latest->begin = cause;
    else
        g_array_append_vals(marks, &(struct lane_mark){cause, step, lane, MARKED_PATH}, 1);
}

/* `marks` may be NULL. */
static void walk_path(const struct trace *trace, struct profile *profile, GArray *marks)
{
    g_autofree uint32_t *ends = g_new(uint32_t, (size_t)lane_count(trace));
    struct walk self = {trace, ends};
    for (int lane = 0; lane < lane_count(trace); lane++)
        ends[lane] = lane_start(trace, lane + 1);
    uint32_t step = trace_last_step(trace) - 1, segment_end = step;
    for (struct event event = trace_event(trace, step); step > 0;) {
        uint32_t cause = cause_of(&self, &event, step);
        struct event earlier = trace_event(trace, cause);
        profile->path_ns[part_between(&self, &earlier, cause, &event, step)] +=
            event.time_ns - earlier.time_ns;
        if (!cause || earlier.rank != event.rank) {
            if (profile->segment_count++ < KEPT_SEGMENTS)
                profile->segments[profile->segment_count - 1] = (struct segment){step, segment_end};
            segment_end = cause;
        }
        if (marks && (!cause || earlier.rank == event.rank))
            mark_path(marks, lane_of(trace, &event), cause, step);
        step = cause;
        event = earlier;
    }
}

void critical_path_find(const struct trace *trace, struct profile *profile)
{
    walk_path(trace, profile, NULL);
}

GArray *marks_of_critical_path(const struct trace *trace)
{
    GArray *marks = ARRAY_OF(struct lane_mark);
    walk_path(trace, &(struct profile){0}, marks);
    g_array_sort(marks, compare_steps);
    return marks;
}
