/* Chrome's trace events, which Perfetto opens. A rank is a process, and each thread has a row
 * for its calls and one for the other steps. */

#include "visualizer/export/formats.h"

enum row { ROW_CALLS, ROW_MESSAGES, ROW_COUNT };

struct writer {
    const struct trace *trace;
    const struct export_request *request;
    bool has_begun;
};

/* Takes over an item, and the fields that only its kind has. */
static void put(struct writer *self, json_t *item, json_t *fields)
{
    json_object_update_new(item, fields);
    fputs(self->has_begun ? ",\n" : "\n", self->request->out);
    self->has_begun = true;
    json_dumpf(item, self->request->out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(item);
}

/* Perfetto gives process and thread 0 a meaning of their own. */
static json_t *item_at(const struct writer *self, const char *phase, const char *name,
                       const struct event *event, enum row row)
{
    return json_pack("{ss ss si si sf}", "ph", phase, "name", name, "pid", event->rank + 1, "tid",
                     lane_of(self->trace, event) * ROW_COUNT + (int)row + 1, "ts",
                     (double)event->time_ns / 1e3);
}

static void put_name(struct writer *self, const char *what, const struct event *event, enum row row,
                     const char *name)
{
    put(self, item_at(self, "M", what, event, row), json_pack("{s{ss}}", "args", "name", name));
}

static void put_slice(struct writer *self, uint32_t step, enum row row, const char *name,
                      uint64_t ns)
{
    struct event event = trace_event(self->trace, step);
    g_autofree char *sentence = narrate(self->trace, step);
    put(self, item_at(self, "X", name, &event, row),
        json_pack("{ss sf s{si ss ss}}", "cat", row == ROW_CALLS ? "mpi" : "step", "dur",
                  (double)ns / 1e3, "args", "step", (int)step, "what", sentence, "line",
                  trace_location(self->trace, (uint32_t)event.site).text));
}

static bool is_exported(const struct writer *self, uint32_t step)
{
    return step >= self->request->first && step <= self->request->last &&
           trace_has_event(self->trace, step) &&
           filter_admits(self->request->filter, self->trace, step);
}

/* An arrow joins two slices and points at the later, so each end gets a slice of 1 ns. */
static void put_transfer(struct writer *self, const struct event *event, uint32_t step)
{
    struct arrow arrows[MOST_ARROWS_OF_MESSAGE];
    put_slice(self, step, ROW_MESSAGES, event_kind_name(event->kind), 1);
    for (int i = 0, count = arrows_of(self->trace, step, arrows); i < count; i++) {
        static const char *const names[ARROW_KIND_COUNT] = {"eager", "request to send",
                                                            "clear to send", "data"};
        if ((arrows[i].begin != step && arrows[i].end != step) ||
            !is_exported(self, arrows[i].begin) || !is_exported(self, arrows[i].end) ||
            trace_event(self->trace, arrows[i].end).kind == EVENT_CANCEL)
            continue;
        json_t *item = item_at(self, arrows[i].begin == step ? "s" : "f",
                               arrow_fetches(self->trace, &arrows[i]) ? "request for data"
                                                                      : names[arrows[i].kind],
                               event, ROW_MESSAGES);
        put(self, item,
            json_pack("{ss sI ss}", "cat", "message", "id", (json_int_t)arrows[i].begin, "bp",
                      "e"));
    }
}

/* States may overlap without nesting, which only asynchronous events may do. */
static void put_state(struct writer *self, const struct event *event, uint32_t step,
                      const char *name, const char *category)
{
    struct event end = trace_event(self->trace, step_until(self->trace, step));
    end.rank = event->rank;
    end.thread = event->thread;
    for (int side = 0; side < 2; side++) {
        json_t *item = item_at(self, side ? "e" : "b", name, side ? &end : event, ROW_CALLS);
        put(self, item, json_pack("{ss sI}", "cat", category, "id", (json_int_t)step));
    }
}

struct phrase export_perfetto(const struct trace *trace, const struct export_request *request)
{
    struct writer self = {trace, request, false};
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", request->out);
    for (guint i = 0; i < request->filter->lanes->len; i++) {
        int lane = g_array_index(request->filter->lanes, int, i), rank = rank_of_lane(trace, lane);
        struct event owner = {.rank = rank,
                              .thread = (uint16_t)(lane - first_lane_of(trace, rank))};
        g_autofree char *name = lane_name(trace, lane);
        if (owner.thread == 0)
            put_name(&self, "process_name", &owner, ROW_CALLS, name);
        put_name(&self, "thread_name", &owner, ROW_CALLS, name);
        put_name(&self, "thread_name", &owner, ROW_MESSAGES, _("messages"));
    }
    for (uint32_t step = request->first; step <= request->last && !ferror(request->out); step++) {
        struct event event = trace_event(trace, step);
        if (!is_exported(&self, step) || event.kind == EVENT_LEAVE)
            continue;
        if (event.kind == EVENT_ENTER)
            put_slice(&self, step, ROW_CALLS, trace_function(trace, event.function),
                      trace_event(trace, step_until(trace, step)).time_ns - event.time_ns);
        else if (event.kind == EVENT_MARK && event.detail == MARK_BEGINS_STATE)
            put_state(&self, &event, step, trace_label(trace, event.message), "mpe");
        else if (event_is_thread_change(&event, THREAD_ENTERS_REGION))
            put_state(&self, &event, step, "parallel region", "thread");
        else if (event_is_thread_change(&event, THREAD_WAITS))
            put_state(&self, &event, step, "wait for a thread", "thread");
        else
            put_transfer(&self, &event, step);
    }
    fputs("\n]}\n", request->out);
    return (struct phrase){""};
}
