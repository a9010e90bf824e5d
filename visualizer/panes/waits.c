/* The wait-for graph, and a cycle in it that is never broken. */
#include "tracer/analysis/waits.h"
#include "tracer/analysis/thread_times.h"
#include "visualizer/panes/panes.h"
#include "visualizer/steps/thread_narration.h"

enum { TARGET_COLUMNS = 12 };

static struct phrase edge_phrase(const struct trace *trace, const struct edge *edge)
{
    struct event event = trace_event(trace, edge->subject);
    struct phrase subject =
        context_is_collective(event.context)
            ? phrase("its part of %s", trace_function(trace, event.function))
            : on_communicator(trace, &event,
                              phrase("a message with %s", tag_phrase(event.tag).text));
    const struct phrase reasons[] = {
        [WAIT_FOR_SEND] = phrase("to send %s", subject.text),
        [WAIT_FOR_RECEIVE] = phrase("to receive %s", subject.text),
        [WAIT_FOR_MESSAGE] = phrase("its message is on its way"),
        [WAIT_FOR_DATA] = phrase("the data is on its way"),
        [WAIT_FOR_REQUEST] = phrase("the request to send (RTS) is on its way"),
        [WAIT_FOR_CLEAR] = phrase("the data waits for clear to send (CTS)"),
        [WAIT_FOR_TRANSFER] = phrase("the transfer has begun, and is not complete"),
        [WAIT_FOR_COPY] = phrase("its message is here, and is being copied"),
        [WAIT_FOR_COLLECTIVE] = phrase("to make this call too"),
        [WAIT_FOR_UNLOCK] = phrase("to release its lock"),
        [WAIT_FOR_POST] = phrase("to call %s", "MPI_Win_post"),
        [WAIT_FOR_COMPLETE] = phrase("to call %s", "MPI_Win_complete"),
        [WAIT_PERHAPS_FOR_COMPLETE] = phrase("to call MPI_Win_complete, unless it has")};
    return phrase("%s: %s", peer_phrase(edge->target).text, reasons[edge->reason].text);
}

static void write_waiter(const struct viewpoint *at, struct document *out, int lane,
                         const struct waiter *waiter)
{
    long column = out->column;
    int thread = lane - first_lane_of(at->trace, rank_of_lane(at->trace, lane));
    uint32_t wait_step = waiter->call_step ? 0 : thread_wait_at(at->trace, lane, at->cursor);
    if (wait_step) {
        struct event wait = trace_event(at->trace, wait_step);
        document_sentence_at(out, column,
                             step_until(at->trace, wait_step) == NEVER ? STYLE_ERROR : STYLE_PLAIN,
                             phrase("thread %d, %s", thread, thread_wait_words(&wait).text));
        return;
    }
    if (!waiter->call_step) {
        enum activity activity =
            activity_before(at->trace, lane, lane_after(at->trace, lane, at->cursor));
        document_remark(out, activity == ACTIVITY_NONE       ? phrase("is not running")
                             : activity == ACTIVITY_UNTRACED ? phrase("is not traced")
                                                             : phrase("computes"));
        return;
    }
    const char *function = trace_function(at->trace, waiter->call.function);
    document_phrase(out, STYLE_CALL,
                    thread ? phrase("thread %d, %s", thread, function) : phrase("%s", function));
    column = MAX(column + TARGET_COLUMNS, out->column) + 1;
    for (const struct edge *edge = waiter->edges;
         edge < waiter->edges + MIN(waiter->count, MOST_EDGES); edge++) {
        document_tab(out, column);
        document_text(out, edge->is_endless ? STYLE_ERROR : STYLE_CONTROL, glyph(GLYPH_TOWARDS));
        document_sentence_at(out, out->column, STYLE_PLAIN, edge_phrase(at->trace, edge));
    }
    if (waiter->count > MOST_EDGES)
        document_cell(out, column, STYLE_PLAIN,
                      phrase("and %d%s more", waiter->count - MOST_EDGES, ""));
    if (out->column > 0)
        document_end_row(out);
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

static void write_cycle(struct document *out, const uint64_t stuck_on[], const int ranks[],
                        int count)
{
    for (int first = 0; first < count; first++) {
        int path[MOST_LISTED_RANKS] = {first}, length = 1;
        if (!find_cycle(stuck_on, path, &length, &(uint64_t){UINT64_C(1) << first}))
            continue;
        g_autoptr(GString) cycle = g_string_new("");
        for (int i = 0; i < length; i++)
            g_string_append_printf(cycle, "%d %s ", ranks[path[i]], glyph(GLYPH_TOWARDS));
        document_sentence(out, STYLE_ERROR,
                          phrase("A cycle that is never broken: %s%d", cycle->str, ranks[first]));
        return;
    }
}

static void write_pane(const struct viewpoint *at, struct document *out)
{
    int ranks[MOST_LISTED_RANKS], count = pane_ranks(at, ranks);
    uint64_t stuck_on[MOST_LISTED_RANKS] = {0};
    g_autoptr(GArray) epochs = epochs_list_open(at->trace, at->cursor, ranks, count);
    const struct finding *first = trace_first_finding(at->trace);
    bool may_have_cycle =
        first && (first->kind == FINDING_DEADLOCK || first->kind == FINDING_UNSAFE);
    document_remark(out, phrase("Each arrow points at the rank that a call is waiting for."));
    for (int i = 0; i < count && (may_have_cycle || !document_is_past_sight(out)); i++) {
        for (int lane = first_lane_of(at->trace, ranks[i]);
             lane < first_lane_of(at->trace, ranks[i] + 1); lane++) {
            struct waiter waiter = waiter_at(at->trace, lane, at->cursor, epochs);
            if (!waiter.call_step && lane > first_lane_of(at->trace, ranks[i]) &&
                !thread_wait_at(at->trace, lane, at->cursor))
                continue;
            pane_name_rank(at, out, ranks[i]);
            write_waiter(at, out, lane, &waiter);
            for (int j = 0; j < MIN(waiter.count, MOST_EDGES); j++)
                for (int other = 0; other < count; other++)
                    if (waiter.edges[j].is_endless && waiter.edges[j].target == ranks[other])
                        stuck_on[i] |= UINT64_C(1) << other;
        }
    }
    if (may_have_cycle)
        write_cycle(out, stuck_on, ranks, count);
}

const struct pane waits_pane = {"waits", N_("waits"), write_pane};
