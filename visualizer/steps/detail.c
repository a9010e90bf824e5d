/* Which steps and arrows each level of detail has. */
#include "visualizer/steps/detail.h"

#include "model/choice.h"

const char *const detail_names[DETAIL_COUNT] = {N_("calls"), N_("messages"), N_("protocol")};

bool event_is_inside_collective(const struct event *event)
{
    return event_is_of_message(event) && context_is_collective(event->context);
}

enum detail event_detail(const struct event *event)
{
    switch (event->kind) {
    case EVENT_POST:
    case EVENT_QUEUED:
    case EVENT_MATCH:
    case EVENT_CLEAR:
    case EVENT_SENT:
    case EVENT_ROOM:
        return DETAIL_PROTOCOL;
    case EVENT_CHOICE:
        return event->detail == CHOICE_LANDING ? DETAIL_PROTOCOL : DETAIL_MESSAGES;
    case EVENT_THREAD:
        return event->detail >= THREAD_WAITS ? DETAIL_MESSAGES : DETAIL_CALLS;
    case EVENT_SEND:
    case EVENT_DELIVER:
    case EVENT_CANCEL:
    case EVENT_ATTACH:
    case EVENT_EPOCH:
    case EVENT_ISSUE:
    case EVENT_LAND:
    case EVENT_FILE:
        return DETAIL_MESSAGES;
    default:
        return DETAIL_CALLS;
    }
}

enum detail step_detail(const struct trace *trace, uint32_t step)
{
    struct event event = trace_event(trace, step);
    return event_is_inside_collective(&event) ? DETAIL_PROTOCOL : event_detail(&event);
}

int arrows_in_detail(const struct trace *trace, uint32_t step, enum detail detail,
                     struct arrow arrows[MOST_ARROWS_OF_MESSAGE])
{
    int count = detail == DETAIL_CALLS ? 0 : arrows_of(trace, step, arrows);
    if (count == 0 || detail == DETAIL_PROTOCOL ||
        trace_event(trace, arrows->begin).kind != EVENT_SEND)
        return count;
    arrows->end = MIN(chain_find(trace, arrows->begin, EVENT_DELIVER),
                      chain_find(trace, arrows->begin, EVENT_CANCEL));
    struct event last = trace_event(trace, arrows->end);
    if (last.kind == EVENT_DELIVER) {
        arrows->kind = arrows->kind == ARROW_EAGER ? ARROW_EAGER : ARROW_DATA;
        arrows->to = lane_of(trace, &last);
    }
    return 1;
}
