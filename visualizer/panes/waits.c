/* The wait-for graph: whom each rank's call is waiting for, and why. */
#include "visualizer/panes/epochs.h"
#include "visualizer/panes/panes.h"

enum { MOST_EDGES = 6, TARGET_COLUMNS = 12, LONGEST_LOOK = 512 };

struct edge {
    int target; /* or ANY_RANK if it is no single rank */
    bool is_endless;
    struct phrase reason;
};

struct waiter {
    struct event call;
    uint32_t call_step;
    bool is_endless;
    int count;
    struct edge edges[MOST_EDGES];
};

static void add_edge(struct waiter *waiter, int target, bool lasts, struct phrase reason)
{
    if (waiter->count++ < MOST_EDGES)
        waiter->edges[waiter->count - 1] =
            (struct edge){target, waiter->is_endless && lasts, reason};
}

static struct phrase subject_phrase(const struct trace *trace, const struct event *transfer)
{
    return context_is_collective(transfer->context)
               ? phrase("its part of %s", trace_function(trace, transfer->function))
               : on_communicator(trace, transfer,
                                 phrase("a message with %s", tag_phrase(transfer->tag).text));
}

static void follow_transfer(const struct view *view, struct waiter *waiter, struct lane_entry entry)
{
    const struct trace *trace = view->trace;
    struct event transfer = trace_event(trace, entry.step);
    bool is_awaited =
        waiter->call.detail == TOPIC_WAIT
            ? call_awaits(&waiter->call, &transfer)
            : entry.step > waiter->call_step && transfer.thread == waiter->call.thread;
    bool is_detaching = strcmp(call_label(trace, &waiter->call), "Buffer_detach") == 0;
    if (transfer.kind == EVENT_POST && is_awaited) {
        uint32_t match = step_link(trace, entry.step).next;
        struct event matched = trace_event(trace, match);
        if (match > view->cursor && !transfer.detail && !trace->is_real)
            return; /* its message is here already */
        if (match && match <= view->cursor)
            add_edge(waiter, matched.peer, false, phrase("the data is on its way"));
        else if (matched.message && chain_first(trace, match) <= view->cursor)
            add_edge(waiter, matched.peer, false, phrase("its message is on its way"));
        else
            add_edge(waiter, transfer.peer, !match,
                     phrase("to send %s", subject_phrase(trace, &transfer).text));
    }
    if (transfer.kind != EVENT_SEND || transfer.protocol == PROTOCOL_EAGER ||
        (transfer.mode == SEND_BUFFERED ? !is_detaching : !is_awaited) ||
        chain_find(trace, entry.step, EVENT_SENT) <= view->cursor)
        return;
    uint32_t accepted =
        MIN(chain_find(trace, entry.step, EVENT_MATCH), chain_find(trace, entry.step, EVENT_ROOM));
    if (accepted <= view->cursor)
        add_edge(waiter, transfer.peer, false, phrase("matched; the data has yet to leave"));
    else
        add_edge(waiter, transfer.peer, accepted == NEVER && entry.until == NEVER,
                 phrase("to receive %s", subject_phrase(trace, &transfer).text));
}

static void follow_meeting(const struct view *view, struct waiter *waiter)
{
    struct gathering gathering = gathering_of(view->trace, waiter->call_step);
    for (const struct member *member = gathering.members;
         member < gathering.members + gathering.count; member++)
        if (member->entry > view->cursor &&
            (member->entry != NEVER ||
             !lane_state(view->trace, first_lane_of(view->trace, member->rank), view->cursor)
                  .is_paused))
            add_edge(waiter, member->rank, member->entry == NEVER, phrase("to make this call too"));
    g_array_unref(gathering.transfers);
}

/* A real run shows a message only when it is received. */
static void follow_probe(const struct view *view, struct waiter *waiter, const GArray *open)
{
    const struct trace *trace = view->trace;
    const struct event *call = &waiter->call;
    for (guint i = 0; i < open->len; i++) {
        uint32_t step = g_array_index(open, struct lane_entry, i).step;
        struct event queued = trace_event(trace, step);
        if (queued.kind == EVENT_QUEUED && probe_finds(call, &queued) &&
            chain_find(trace, step, EVENT_MATCH) > waiter->call_step)
            return;
    }
    int lane = trace->is_real ? lane_of(trace, call) : first_lane_of(trace, call->rank);
    for (uint32_t position = lane_after(trace, lane, view->cursor),
                  end = MIN(position + LONGEST_LOOK, lane_start(trace, lane + 1));
         position < end; position++) {
        uint32_t step = lane_entry(trace, position).step;
        struct event arrival = trace_event(trace, step);
        if (arrival.kind == (trace->is_real ? EVENT_DELIVER : EVENT_QUEUED) &&
            probe_finds(call, &arrival) && chain_first(trace, step) <= view->cursor) {
            add_edge(waiter, arrival.peer, false, phrase("its message is on its way"));
            return;
        }
    }
    add_edge(waiter, call->peer, true, phrase("to send %s", subject_phrase(trace, call).text));
}

static void follow_lock(struct waiter *waiter, const GArray *epochs)
{
    struct event wanted = waiter->call;
    wanted.kind = EVENT_EPOCH;
    wanted.detail =
        wanted.detail == TOPIC_LOCK_SHARED ? EPOCH_LOCKED_SHARED : EPOCH_LOCKED_EXCLUSIVE;
    for (guint i = 0; i < epochs->len; i++) {
        const struct open_step *held = &g_array_index(epochs, struct open_step, i);
        if (locks_conflict(&held->event, &wanted))
            add_edge(waiter, held->event.rank, held->until == NEVER, phrase("to release its lock"));
    }
}

/* The origin's access epoch is the first on this target after the exposure. */
static void follow_exposure(const struct view *view, struct waiter *waiter,
                            const struct open_step *exposure)
{
    const struct trace *trace = view->trace;
    int origin = MAX(exposure->event.peer, 0), lane = first_lane_of(trace, origin);
    uint32_t position = lane_after(trace, lane, exposure->step),
             end = lane_after(trace, lane, view->cursor);
    bool is_sure = end - position <= LONGEST_LOOK && first_lane_of(trace, origin + 1) == lane + 1;
    for (end = MIN(end, position + LONGEST_LOOK); position < end; position++) {
        struct lane_entry entry = lane_entry(trace, position);
        struct event access = trace_event(trace, entry.step);
        if (access.kind == EVENT_EPOCH && access.detail == EPOCH_ACCESS_OPENS &&
            access.peer == exposure->event.rank && access.context == exposure->event.context &&
            entry.until != NEVER && lane_call(trace, lane, entry.until) <= view->cursor)
            return;
    }
    add_edge(waiter, origin, is_sure,
             is_sure ? phrase("to call %s", "MPI_Win_complete")
                     : phrase("to call MPI_Win_complete, unless it has"));
}

static void follow_exposures(const struct view *view, struct waiter *waiter, const GArray *epochs)
{
    for (guint i = 0; i < epochs->len; i++) {
        const struct open_step *open = &g_array_index(epochs, struct open_step, i);
        if (open->event.kind == EVENT_EPOCH && open->event.detail == EPOCH_EXPOSURE_OPENS &&
            open->event.rank == waiter->call.rank &&
            open->until <= step_until(view->trace, waiter->call_step))
            follow_exposure(view, waiter, open);
    }
}

/* MPI_Win_start's targets are known only from the epochs that it goes on to open. */
static void follow_targets(const struct view *view, struct waiter *waiter, const GArray *epochs)
{
    const struct trace *trace = view->trace;
    int lane = lane_of(trace, &waiter->call);
    for (uint32_t position = lane_after(trace, lane, view->cursor),
                  end = MIN(position + LONGEST_LOOK, lane_start(trace, lane + 1));
         position < end && lane_entry(trace, position).is_inside; position++) {
        struct event access = trace_event(trace, lane_entry(trace, position).step);
        bool awaits_post = access.kind == EVENT_EPOCH && trace->size <= MOST_SURVEYED_RANKS;
        for (guint i = 0; i < epochs->len && awaits_post; i++) {
            const struct event *open = &g_array_index(epochs, struct open_step, i).event;
            awaits_post = open->kind != EVENT_EPOCH || open->detail != EPOCH_EXPOSURE_OPENS ||
                          open->rank != access.peer || open->peer != access.rank ||
                          open->context != access.context;
        }
        if (awaits_post)
            add_edge(waiter, access.peer, false, phrase("to call %s", "MPI_Win_post"));
    }
}

static void waiter_at(const struct view *view, int lane, const GArray *epochs,
                      struct waiter *waiter)
{
    const struct trace *trace = view->trace;
    waiter->call_step = lane_call(trace, lane, view->cursor);
    waiter->call = trace_event(trace, waiter->call_step);
    waiter->is_endless = step_until(trace, waiter->call_step) == NEVER && !trace->is_partial;
    waiter->count = 0;
    if (!waiter->call_step)
        return;
    const struct event *call = &waiter->call;
    const char *name = call_label(trace, call);
    g_autoptr(GArray) open = rank_list_open(trace, call->rank, view->cursor);
    for (guint i = 0; i < open->len; i++)
        follow_transfer(view, waiter, g_array_index(open, struct lane_entry, i));
    if (call->detail == TOPIC_PROBE && *name != 'I')
        follow_probe(view, waiter, open);
    if (waiter->count == 0 && trace->size <= MOST_LISTED_RANKS &&
        (call->detail == TOPIC_MEETING || (call->detail == TOPIC_COLLECTIVE && waiter->is_endless)))
        follow_meeting(view, waiter);
    if (strcmp(name, "Win_wait") == 0)
        follow_exposures(view, waiter, epochs);
    if (strcmp(name, "Win_start") == 0)
        follow_targets(view, waiter, epochs);
    if (call->detail == TOPIC_LOCK_SHARED || call->detail == TOPIC_LOCK_EXCLUSIVE)
        follow_lock(waiter, epochs);
}

static void draw_waiter(const struct view *view, struct pen *pen, int lane,
                        const struct waiter *waiter)
{
    long column = pen->column;
    int thread = lane - first_lane_of(view->trace, waiter->call.rank);
    if (!waiter->call_step) {
        enum activity activity =
            activity_before(view->trace, lane, lane_after(view->trace, lane, view->cursor));
        pen_paragraph(pen, STYLE_FUTURE,
                      activity == ACTIVITY_NONE       ? phrase("is not running")
                      : activity == ACTIVITY_UNTRACED ? phrase("is not traced")
                                                      : phrase("computes"));
        return;
    }
    const char *function = trace_function(view->trace, waiter->call.function);
    pen_say(pen, STYLE_CALL,
            thread ? phrase("thread %d, %s", thread, function) : phrase("%s", function));
    column = MAX(column + TARGET_COLUMNS, pen->column) + 1;
    for (const struct edge *edge = waiter->edges;
         edge < waiter->edges + MIN(waiter->count, MOST_EDGES); edge++) {
        pen_tab(pen, column);
        pen_text(pen, edge->is_endless ? STYLE_ERROR : STYLE_CONTROL, glyph(GLYPH_TOWARDS));
        pen_tab(pen, pen->column);
        pen_paragraph(
            pen, STYLE_PLAIN,
            phrase("%s: %s",
                   (edge->target == ANY_RANK ? phrase("any rank") : phrase("rank %d", edge->target))
                       .text,
                   edge->reason.text));
    }
    if (waiter->count > MOST_EDGES) {
        pen_tab(pen, column);
        pen_say(pen, STYLE_PLAIN, phrase("and %d%s more", waiter->count - MOST_EDGES, ""));
    }
    if (pen->column > 0)
        pen_end_row(pen);
}

/* `stuck_on` has a bit for each listed rank that one waits for, and will to the end of the run. */
static bool find_cycle(const uint64_t stuck_on[], int path[], int *length, uint64_t *visited)
{
    int here = path[*length - 1];
    if (stuck_on[here] >> path[0] & 1)
        return true;
    for (int next = 0; next < MOST_LISTED_RANKS; next++) {
        if (!((stuck_on[here] & ~*visited) >> next & 1))
            continue;
        *visited |= UINT64_C(1) << next;
        path[(*length)++] = next;
        if (find_cycle(stuck_on, path, length, visited))
            return true;
        --*length;
    }
    return false;
}

static void draw_cycle(struct pen *pen, const uint64_t stuck_on[], const int ranks[], int count)
{
    for (int first = 0; first < count; first++) {
        int path[MOST_LISTED_RANKS] = {first}, length = 1;
        if (!find_cycle(stuck_on, path, &length, &(uint64_t){UINT64_C(1) << first}))
            continue;
        g_autoptr(GString) cycle = g_string_new("");
        for (int i = 0; i < length; i++)
            g_string_append_printf(cycle, "%d %s ", ranks[path[i]], glyph(GLYPH_TOWARDS));
        pen_paragraph(pen, STYLE_ERROR,
                      phrase("A cycle that is never broken: %s%d", cycle->str, ranks[first]));
        return;
    }
}

static void draw_pane(const struct view *view, struct pen *pen)
{
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks);
    uint64_t stuck_on[MOST_LISTED_RANKS] = {0};
    g_autoptr(GArray) epochs = epochs_survey(view);
    const struct finding *first = trace_first_finding(view->trace);
    bool may_have_cycle =
        first && (first->kind == FINDING_DEADLOCK || first->kind == FINDING_UNSAFE);
    pen_paragraph(pen, STYLE_FUTURE,
                  phrase("Each arrow points at the rank that a call is waiting for."));
    for (int i = 0; i < count && (may_have_cycle || !pen_is_past_sight(pen)); i++) {
        for (int lane = first_lane_of(view->trace, ranks[i]);
             lane < first_lane_of(view->trace, ranks[i] + 1); lane++) {
            struct waiter waiter;
            waiter_at(view, lane, epochs, &waiter);
            if (!waiter.call_step && lane > first_lane_of(view->trace, ranks[i]))
                continue;
            pane_name_rank(view, pen, ranks[i]);
            draw_waiter(view, pen, lane, &waiter);
            for (const struct edge *edge = waiter.edges;
                 edge < waiter.edges + MIN(waiter.count, MOST_EDGES); edge++)
                for (int other = 0; other < count; other++)
                    stuck_on[i] |= (uint64_t)(edge->is_endless && edge->target == ranks[other])
                                   << other;
        }
    }
    if (may_have_cycle)
        draw_cycle(pen, stuck_on, ranks, count);
}

const struct pane waits_pane = {"waits", N_("waits"), draw_pane};
