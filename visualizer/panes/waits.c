/* The wait-for graph: whom each rank's call is waiting for, and why. */
#include "visualizer/panes/panes.h"

enum { MOST_EDGES = 6, TARGET_COLUMNS = 12 };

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
               : phrase("a message with %s", tag_phrase(transfer->tag).text);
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
        if (match && match <= view->cursor)
            add_edge(waiter, matched.peer, false, phrase("the data is on its way"));
        else if (matched.message && transfer.peer != ANY_RANK &&
                 chain_first(trace, match) <= view->cursor)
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
            (member->entry != NEVER || gathering.count == gathering.size))
            add_edge(waiter, member->rank, member->entry == NEVER, phrase("to make this call too"));
    g_array_unref(gathering.transfers);
}

static void follow_epochs(const struct view *view, struct waiter *waiter, int holder)
{
    const struct event *call = &waiter->call;
    bool wants_lock = call->detail == TOPIC_LOCK_SHARED || call->detail == TOPIC_LOCK_EXCLUSIVE;
    g_autoptr(GArray) open = rank_list_open(view->trace, holder, view->cursor);
    for (guint i = 0; i < open->len; i++) {
        struct lane_entry entry = g_array_index(open, struct lane_entry, i);
        struct event epoch = trace_event(view->trace, entry.step);
        bool conflicts =
            epoch.detail == EPOCH_LOCKED_EXCLUSIVE ||
            (epoch.detail == EPOCH_LOCKED_SHARED && call->detail == TOPIC_LOCK_EXCLUSIVE);
        if (epoch.kind != EVENT_EPOCH)
            continue;
        if (wants_lock && conflicts && holder != call->rank && epoch.context == call->context &&
            (epoch.peer == call->peer || MIN(epoch.peer, call->peer) == ANY_RANK) &&
            entry.until <= step_until(view->trace, waiter->call_step))
            add_edge(waiter, holder, entry.until == NEVER, phrase("to release its lock"));
        if (!wants_lock && epoch.detail == EPOCH_EXPOSURE_OPENS)
            add_edge(waiter, epoch.peer, false, phrase("to call MPI_Win_complete, unless it has"));
    }
}

static void waiter_at(const struct view *view, int lane, const int ranks[], int rank_count,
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
    g_autoptr(GArray) open = rank_list_open(trace, call->rank, view->cursor);
    for (guint i = 0; i < open->len; i++)
        follow_transfer(view, waiter, g_array_index(open, struct lane_entry, i));
    if (call->detail == TOPIC_PROBE && !strstr(call_label(trace, call), "I"))
        add_edge(waiter, call->peer, true, phrase("to send %s", subject_phrase(trace, call).text));
    if (waiter->count == 0 && rank_count == trace->size &&
        (call->detail == TOPIC_MEETING || (call->detail == TOPIC_COLLECTIVE && waiter->is_endless)))
        follow_meeting(view, waiter);
    if (strcmp(call_label(trace, call), "Win_wait") == 0)
        follow_epochs(view, waiter, call->rank);
    for (int i = 0; i < rank_count &&
                    (call->detail == TOPIC_LOCK_SHARED || call->detail == TOPIC_LOCK_EXCLUSIVE);
         i++)
        follow_epochs(view, waiter, ranks[i]);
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

void waits_pane(const struct view *view, struct pen *pen)
{
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(view, ranks);
    uint64_t stuck_on[MOST_LISTED_RANKS] = {0};
    pen_paragraph(pen, STYLE_FUTURE,
                  phrase("Each arrow points at the rank that a call is waiting for."));
    for (int i = 0; i < count; i++) {
        for (int lane = first_lane_of(view->trace, ranks[i]);
             lane < first_lane_of(view->trace, ranks[i] + 1); lane++) {
            struct waiter waiter;
            waiter_at(view, lane, ranks, count, &waiter);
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
    const struct finding *first =
        view->trace->findings->len ? view->trace->findings->pdata[0] : NULL;
    if (first && (first->kind == FINDING_DEADLOCK || first->kind == FINDING_UNSAFE))
        draw_cycle(pen, stuck_on, ranks, count);
}
