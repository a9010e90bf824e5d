/* A step's arrows, its lane's activity, and the message or call that it is about. */
#include "visualizer/steps/steps.h"

enum { LONGEST_LOOK = 2048, NEAR_STEPS = 16 };

static bool is_of_chain(const struct event *event)
{
    return event->message && ((event_is_of_message(event) && event->kind != EVENT_POST) ||
                              event->kind == EVENT_ISSUE || event->kind == EVENT_LAND);
}

static struct arrow arrow_between(const struct trace *trace, enum arrow_kind kind, uint32_t begin,
                                  uint32_t end)
{
    struct event from = trace_event(trace, begin), to = trace_event(trace, end);
    bool arrives = trace_has_event(trace, end) && to.kind != EVENT_CANCEL;
    return (struct arrow){begin, end ? end : NEVER, kind, lane_of(trace, &from),
                          arrives ? lane_of(trace, &to) : first_lane_of(trace, MAX(from.peer, 0))};
}

int arrows_of(const struct trace *trace, uint32_t step, struct arrow arrows[MOST_ARROWS_OF_MESSAGE])
{
    struct event event = trace_event(trace, step);
    uint32_t first = is_of_chain(&event) ? chain_first(trace, step) : 0,
             second = step_link(trace, first).next;
    event = trace_event(trace, first);
    if ((event.kind != EVENT_SEND && event.kind != EVENT_ISSUE) || event.peer < 0)
        return 0;
    int count = 0;
    if (event.kind == EVENT_ISSUE) {
        arrows[count++] =
            arrow_between(trace, event.detail ? ARROW_REQUEST : ARROW_DATA, first, second);
        if (event.detail && second)
            arrows[count++] =
                arrow_between(trace, ARROW_DATA, second, step_link(trace, second).next);
        return count;
    }
    arrows[count++] = arrow_between(trace,
                                    event.protocol == PROTOCOL_EAGER ? ARROW_EAGER
                                    : trace->is_real                 ? ARROW_DATA
                                                                     : ARROW_REQUEST,
                                    first, second);
    uint32_t clear = chain_find(trace, first, EVENT_CLEAR);
    if (clear != NEVER) {
        arrows[count++] = arrow_between(trace, ARROW_CLEAR, step_link(trace, clear).prior, clear);
        arrows[count++] =
            arrow_between(trace, ARROW_DATA, clear, chain_find(trace, clear, EVENT_DELIVER));
    }
    return count;
}

const char *call_label(const struct trace *trace, const struct event *event)
{
    const char *name = trace_function(trace, event->function);
    return g_str_has_prefix(name, "MPI_") ? name + strlen("MPI_") : name;
}

struct phrase on_communicator(const struct trace *trace, const struct event *event,
                              struct phrase what)
{
    return event->context / 2 == CONTEXT_WORLD / 2
               ? what
               : phrase("%s on %s", what.text, trace_communicator(trace, event->context)->name);
}

bool arrow_fetches(const struct trace *trace, const struct arrow *arrow)
{
    return arrow->kind == ARROW_REQUEST && trace_event(trace, arrow->begin).kind == EVENT_ISSUE;
}

char *arrow_label(const struct trace *trace, const struct arrow *arrow)
{
    struct event event = trace_event(trace, arrow->begin);
    if (event.kind == EVENT_ISSUE)
        return g_strdup(call_label(trace, &event));
    if (event.kind != EVENT_SEND)
        return text_of((arrow->kind == ARROW_CLEAR ? phrase("CTS") : phrase("data")).text);
    if (context_is_collective(event.context))
        return text_of(arrow->kind == ARROW_REQUEST ? phrase("RTS").text : "");
    return text_of((arrow->kind == ARROW_REQUEST ? phrase("RTS %s", tag_phrase(event.tag).text)
                                                 : tag_phrase(event.tag))
                       .text);
}

static bool is_copying_between(const struct event *before, const struct event *after)
{
    bool goes_on =
        after->kind == EVENT_LEAVE || after->kind == EVENT_SEND || after->kind == EVENT_POST;
    return (before->kind == EVENT_SEND && before->protocol == PROTOCOL_EAGER && before->bytes > 0 &&
            goes_on) ||
           (after->kind == EVENT_SEND && after->mode == SEND_BUFFERED && after->bytes > 0) ||
           (after->kind == EVENT_DELIVER && after->detail && after->bytes > 0);
}

enum activity activity_before(const struct trace *trace, int lane, uint32_t position)
{
    int rank = rank_of_lane(trace, lane);
    bool is_main = lane == first_lane_of(trace, rank),
         has_next = position < lane_start(trace, lane + 1);
    if (position <= lane_start(trace, lane)) {
        bool is_spawned =
            rank >= communicator_size(trace_communicator(trace, CONTEXT_WORLD)) && rank > 0;
        return is_main && !is_spawned ? ACTIVITY_COMPUTING : ACTIVITY_NONE;
    }
    struct lane_entry entry = lane_entry(trace, position - 1);
    struct event before = trace_event(trace, entry.step),
                 after = trace_event(trace, has_next ? lane_entry(trace, position).step : 0);
    /* Others' messages may come while a buffered send is copying. */
    for (uint32_t next = position + 1;
         entry.is_inside && after.kind == EVENT_QUEUED &&
         next < MIN(position + NEAR_STEPS, lane_start(trace, lane + 1));
         next++) {
        struct event later = trace_event(trace, lane_entry(trace, next).step);
        after = later.kind == EVENT_SEND && later.mode == SEND_BUFFERED ? later : after;
        if (later.kind != EVENT_QUEUED)
            break;
    }
    if (entry.is_paused)
        return ACTIVITY_UNTRACED;
    if (entry.is_inside)
        return !trace->is_real && is_copying_between(&before, &after) ? ACTIVITY_COPYING
                                                                      : ACTIVITY_WAITING;
    bool has_gone = !is_main && !has_next;
    /* Messages may still reach a rank that has ended. */
    for (uint32_t back = position;
         !has_gone && back > lane_start(trace, lane) && position - back < NEAR_STEPS; back--) {
        struct event earlier = trace_event(trace, lane_entry(trace, back - 1).step);
        has_gone = earlier.kind == EVENT_EXIT ||
                   (earlier.kind == EVENT_THREAD && event_stops_thread(&earlier));
        if (!event_is_of_message(&earlier))
            break;
    }
    return has_gone                 ? ACTIVITY_NONE
           : entry.pending_requests ? ACTIVITY_OVERLAPPING
                                    : ACTIVITY_COMPUTING;
}

char *lane_name(const struct trace *trace, int lane)
{
    int rank = rank_of_lane(trace, lane), thread = lane - first_lane_of(trace, rank);
    return text_of((thread ? phrase("rank %d.%d", rank, thread) : phrase("rank %d", rank)).text);
}

static uint32_t collective_of(const struct trace *trace, const struct event *transfer,
                              uint32_t step)
{
    int rank = transfer->kind == EVENT_QUEUED || transfer->kind == EVENT_ROOM
                   ? MAX(transfer->peer, 0)
                   : transfer->rank;
    for (int lane = first_lane_of(trace, rank); lane < first_lane_of(trace, rank + 1); lane++)
        FOR_EACH_UP_TO (call, trace, lane, step, LONGEST_LOOK)
            if (call.event.kind == EVENT_ENTER && call.event.detail == TOPIC_COLLECTIVE &&
                call.event.context == transfer->context &&
                call.event.tag == transfer->tag >> TAG_SEQUENCE_SHIFT)
                return call.entry.step;
    return 0;
}

static uint32_t own_subject(const struct trace *trace, uint32_t step)
{
    struct event event = trace_event(trace, step);
    if (event.kind == EVENT_ENTER && event.detail == TOPIC_COLLECTIVE)
        return step;
    if (!event_is_of_message(&event))
        return 0;
    if (context_is_collective(event.context))
        return collective_of(trace, &event, step);
    uint32_t match = event.kind == EVENT_POST ? step_link(trace, step).next : step;
    if (match && trace_event(trace, match).message)
        return chain_first(trace, match);
    return event.kind == EVENT_CANCEL ? post_of(trace, step) : step;
}

uint32_t subject_of(const struct trace *trace, uint32_t step)
{
    struct event event = trace_event(trace, step);
    uint32_t subject = 0;
    if (!trace_has_event(trace, step)) {
        for (uint32_t earlier = step; earlier > 0 && step - earlier < LONGEST_LOOK && !subject;
             earlier--)
            subject = own_subject(trace, earlier);
        return subject;
    }
    int lane = lane_of(trace, &event);
    if (event.kind == EVENT_ENTER && event.detail == TOPIC_MESSAGE)
        FOR_EACH_AFTER (later, trace, lane, step, LONGEST_LOOK)
            if (later.event.kind == EVENT_SEND || later.event.kind == EVENT_POST)
                return own_subject(trace, later.entry.step);
    FOR_EACH_UP_TO (earlier, trace, lane, step, LONGEST_LOOK)
        if ((subject = own_subject(trace, earlier.entry.step)))
            break;
    return subject;
}

uint32_t post_of(const struct trace *trace, uint32_t step)
{
    struct event event = trace_event(trace, step);
    g_autoptr(GArray) open = rank_list_open(trace, event.rank, step - 1);
    FOR_EACH_IN (const struct open_step, post, open)
        if (event.receive && post->event.kind == EVENT_POST && post->event.receive == event.receive)
            return post->step;
    return 0;
}

bool finding_names(const struct finding *finding, int rank)
{
    for (guint i = 0; finding && i < finding->places->len; i++)
        if (((const struct place *)finding->places->pdata[i])->rank == rank)
            return true;
    return false;
}

/* The last one up to `step`, or 0. */
static uint32_t call_at(const struct trace *trace, const struct place *place, uint32_t step,
                        uint32_t most_looks)
{
    if (place->rank < 0 || place->rank >= trace->size)
        return 0;
    int end = first_lane_of(trace, place->rank + 1);
    for (int lane = first_lane_of(trace, place->rank); lane < end; lane++)
        FOR_EACH_UP_TO (call, trace, lane, step, most_looks)
            if (call.event.kind == EVENT_ENTER && call.event.site == place->site)
                return call.entry.step;
    return 0;
}

uint32_t step_of_finding(const struct trace *trace, const struct finding *finding)
{
    enum { MOST_PLACES = 64 };
    const GPtrArray *places = finding->places;
    uint32_t step = trace_step_at(trace, finding->time_ns),
             call = places->len ? call_at(trace, places->pdata[0], step, LONGEST_LOOK) : 0;
    for (guint i = 1; i < MIN(places->len, MOST_PLACES) && step_until(trace, call) == NEVER; i++) {
        uint32_t other = call_at(trace, places->pdata[i], step, LONGEST_LOOK / MOST_PLACES);
        call = step_until(trace, other) == NEVER ? MAX(call, other) : call;
    }
    return call ? call : step;
}
