/* Makes a trace out of a run's facts. */
#include "model/function.h"
#include "tracer/facts.h"

struct trace *trace_begin(const struct facts *facts, const char *program)
{
    struct trace *trace = trace_new();
    trace->program = text_printable(program);
    trace->size = facts->settings.size;
    trace->is_real = facts->settings.real;
    trace->eager_limit = facts->settings.eager_limit;
    trace->system_buffer = facts->settings.system_buffer;
    trace->seed = facts->settings.seed;
    trace->is_partial = facts->events_were_dropped;
    trace->is_unrepeatable = facts->is_unrepeatable;
    for (unsigned function = 0; function < FUNCTION_COUNT; function++)
        g_ptr_array_add(trace->functions, g_strdup(function_name(function)));
    for (int rank = 0; rank < trace->size; rank++)
        trace->end_ns = MAX(trace->end_ns, facts->ranks[rank].clock_ns);
    return trace;
}

static int compare_times(const void *first, const void *second)
{
    uint64_t one = ((const struct event *)first)->time_ns,
             other = ((const struct event *)second)->time_ns;
    return (one > other) - (one < other);
}

/* The events of a waiting message carry its sender's call. */
static int owner_of_site(const struct event *event)
{
    bool at_receiver = event->kind == EVENT_QUEUED || event->kind == EVENT_ROOM ||
                       (event->kind == EVENT_MATCH && !event->receive) ||
                       (event->kind == EVENT_LAND && event->detail != LANDING_AT_ORIGIN);
    return at_receiver ? event->peer : event->rank;
}

void trace_take_events(struct trace *trace, struct facts *facts, struct site_resolver *resolver)
{
    if (facts->settings.real)
        real_events_align(facts);
    g_array_unref(trace->events);
    trace->events = g_array_ref(facts->events);
    g_array_sort(trace->events, compare_times); /* stable, so causes stay before their effects */
    for (guint i = 0; i < trace->events->len; i++) {
        struct event *event = &g_array_index(trace->events, struct event, i);
        event->site = site_of_call(resolver, owner_of_site(event), event->site);
        trace->end_ns = MAX(trace->end_ns, event->time_ns);
    }
}
