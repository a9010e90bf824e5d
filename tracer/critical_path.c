/* Walks back from the last event, always to what it had to wait for. */
#include "tracer/index.h"

/* Whether the event is the rank's own doing, and not something that reaches it. */
static bool is_own(const struct event *event)
{
    return (!event_is_of_message(event) || event->kind == EVENT_SEND ||
            event->kind == EVENT_POST) &&
           event->kind != EVENT_LAND && event->kind != EVENT_CHOICE;
}

/* The rank's last own event, unless its call has since had to wait for a transfer's end. */
static uint32_t cause_in_lane(const struct trace *trace, const struct event *event, uint32_t step)
{
    int lane = lane_of(trace, event);
    uint32_t first = lane_start(trace, lane);
    struct event call = {.kind = EVENT_KIND_COUNT};
    for (uint32_t position = lane_after(trace, lane, step - 1); position > first; position--) {
        struct lane_entry entry = lane_entry(trace, position - 1);
        struct event earlier = trace_event(trace, entry.step);
        if (is_own(&earlier))
            return entry.step;
        if (!entry.is_inside || (earlier.kind != EVENT_DELIVER && earlier.kind != EVENT_SENT))
            continue;
        if (call.kind != EVENT_ENTER)
            call = trace_event(trace, lane_call(trace, lane, entry.step));
        if (call_awaits(&call, &earlier))
            return entry.step;
    }
    return 0;
}

static uint32_t cause_of(const struct trace *trace, const struct event *event, uint32_t step)
{
    uint32_t prior = step_link(trace, step).prior;
    if (is_own(event) || !prior ||
        (event->kind == EVENT_MATCH && event->detail != MATCH_ON_ARRIVAL))
        return cause_in_lane(trace, event, step);
    /* A real run has no matches to say whether the message or the receive came first. */
    return trace->is_real ? MAX(prior, cause_in_lane(trace, event, step)) : prior;
}

void critical_path_find(const struct trace *trace, struct digest *digest)
{
    uint32_t step = trace_last_step(trace) - 1, leg_end = step;
    for (struct event event = trace_event(trace, step); step > 0;) {
        uint32_t cause = cause_of(trace, &event, step);
        struct event earlier = trace_event(trace, cause);
        bool is_in_transit = cause && (earlier.rank != event.rank ||
                                       (!is_own(&event) && cause == step_link(trace, step).prior));
        bool is_inside = cause && !is_in_transit && event.kind != EVENT_ENTER &&
                         lane_state(trace, lane_of(trace, &earlier), cause).is_inside;
        digest->path_ns[is_in_transit ? PATH_IN_TRANSIT
                        : is_inside   ? PATH_IN_MPI
                                      : PATH_COMPUTING] += event.time_ns - earlier.time_ns;
        if (!cause || earlier.rank != event.rank) {
            if (digest->leg_count++ < KEPT_LEGS)
                digest->legs[digest->leg_count - 1] = (struct leg){step, leg_end};
            leg_end = cause;
        }
        step = cause;
        event = earlier;
    }
}
