#include "lessons/engine/measures.h"

#include "tracer/python.h"

const char *const call_class_names[CLASS_COUNT] = {"point-to-point", "collective",     "one-sided",
                                                   "shared-lock",    "exclusive-lock", "probed"};

struct tally {
    const struct trace *trace;
    struct selection selection;
    int64_t *amounts;
    GArray *unexpected, *probes; /* events: of the messages in the queues, and the open probes */
    GHashTable *probed;          /* from a message to the threads that probed it, as bits */
};

/* mpi4py's comm.recv counts as MPI_Recv, whatever calls it comes down to. */
static enum function function_meant(const struct trace *trace, const struct event *event)
{
    enum function of_method = python_function_for_objects(trace_function(trace, event->function));
    return of_method ? of_method : event_function(trace, event);
}

static bool is_named(const struct trace *trace, const struct event *event, const char *pattern)
{
    enum function of_method = python_function_for_objects(trace_function(trace, event->function));
    return g_pattern_match_simple(pattern, of_method ? function_name(of_method)
                                                     : trace_mpi_function(trace, event->function));
}

static guint thread_bit(const struct event *event)
{
    return 1U << event->thread % 32;
}

static bool probe_finds(const struct event *probe, const struct event *message)
{
    return probe->rank == message->rank && probe->context == message->context &&
           (probe->peer < 0 || probe->peer == message->peer) &&
           (probe->tag < 0 || probe->tag == message->tag);
}

static void end_probe(struct tally *self, const struct event *probe)
{
    FOR_EACH_IN (const struct event, queued, self->unexpected) {
        if (probe_finds(probe, queued)) {
            guint threads = number_under(self->probed, queued->message) | thread_bit(probe);
            g_hash_table_insert(self->probed, AS_KEY(queued->message), GUINT_TO_POINTER(threads));
            return;
        }
    }
}

/* A trace names the message only for a matching probe. Any other finds the first that fits. */
static void follow_probes(struct tally *self, const struct event *event)
{
    if (event->kind == EVENT_QUEUED)
        g_array_append_vals(self->unexpected, event, 1);
    if (event->kind == EVENT_ENTER && event->detail == TOPIC_PROBE)
        g_array_append_vals(self->probes, event, 1);
    if (event->kind == EVENT_MATCH && event->detail == MATCH_BY_PROBE)
        g_hash_table_insert(self->probed, AS_KEY(event->message), GUINT_TO_POINTER(G_MAXUINT));
    for (guint i = 0; event->kind == EVENT_MATCH && i < self->unexpected->len; i++)
        if (g_array_index(self->unexpected, struct event, i).message == event->message)
            g_array_remove_index(self->unexpected, i);
    for (guint i = 0; event->kind == EVENT_LEAVE && i < self->probes->len; i++) {
        const struct event *probe = &g_array_index(self->probes, struct event, i);
        if (probe->rank != event->rank || probe->thread != event->thread)
            continue;
        if (event->detail == CALL_SUCCEEDED)
            end_probe(self, probe);
        g_array_remove_index(self->probes, i);
    }
}

static bool is_of_class(const struct tally *self, const struct event *event, enum call_class class)
{
    bool is_call = event->kind == EVENT_ENTER;
    switch (class) {
    case CLASS_POINT_TO_POINT:
        return (is_call ? event->detail == TOPIC_MESSAGE
                        : event_is_of_message(event) && event->context % 2 == 0) &&
               !is_of_class(self, event, CLASS_COLLECTIVE);
    case CLASS_COLLECTIVE:
        return function_is_collective(function_meant(self->trace, event));
    case CLASS_ONE_SIDED:
        return event->kind == EVENT_ISSUE;
    case CLASS_SHARED_LOCK:
        return is_call && (event->detail == TOPIC_LOCK_SHARED ||
                           event_function(self->trace, event) == FUNCTION_WIN_LOCK_ALL);
    case CLASS_EXCLUSIVE_LOCK:
        return is_call && event->detail == TOPIC_LOCK_EXCLUSIVE;
    default:
        return event->kind == EVENT_DELIVER &&
               number_under(self->probed, event->message) & thread_bit(event);
    }
}

static bool is_selected(const struct tally *self, const struct event *event)
{
    for (char *const *name = self->selection.calls; name && *name; name++) {
        int class = text_index_among(call_class_names, CLASS_COUNT, *name);
        if (class >= 0 ? is_of_class(self, event, (enum call_class) class)
                       : is_named(self->trace, event, *name))
            return true;
    }
    return !self->selection.calls;
}

/* A call with no peer of its own, such as MPI_Win_lock_all, is one to each of them. */
static void add(struct tally *self, const struct event *event, int rank, int peer, uint64_t amount)
{
    if (rank >= 0 && rank < self->trace->size &&
        (!self->selection.peers || peer < 0 || self->selection.peers[rank] == peer) &&
        is_selected(self, event))
        self->amounts[rank] += (int64_t)amount;
}

/* A one-sided call moves data towards its target, or fetches it from there, or does both. */
static void add_one_sided(struct tally *self, const struct event *event, bool as_sent)
{
    enum function function = event_function(self->trace, event);
    if (function != FUNCTION_GET && function != FUNCTION_RGET)
        add(self, event, as_sent ? event->rank : event->peer, as_sent ? event->peer : event->rank,
            event->bytes);
    if (event->detail)
        add(self, event, as_sent ? event->peer : event->rank, as_sent ? event->rank : event->peer,
            event->bytes);
}

/* The probe with which comm.recv learns an object's size. */
static bool is_preparation(const struct trace *trace, const struct event *call)
{
    return call->detail == TOPIC_PROBE && function_meant(trace, call) == FUNCTION_RECV;
}

/* Of a one-sided call's events, only the one that issues its transfer tells the target. */
static bool stands_for_call(const struct tally *self, const struct event *event)
{
    static const char *const one_sided[] = {"MPI_Put",
                                            "MPI_Rput",
                                            "MPI_Get",
                                            "MPI_Rget",
                                            "MPI_Accumulate",
                                            "MPI_Raccumulate",
                                            "MPI_Get_accumulate",
                                            "MPI_Rget_accumulate",
                                            "MPI_Fetch_and_op",
                                            "MPI_Compare_and_swap",
                                            NULL};
    return event->kind == EVENT_ISSUE ||
           (event->kind == EVENT_ENTER && !is_preparation(self->trace, event) &&
            !g_strv_contains(one_sided, trace_mpi_function(self->trace, event->function)));
}

/* Making a communicator or a window takes messages too, but they hold none of the program's data.
 */
static bool is_library_traffic(const struct trace *trace, const struct event *event)
{
    return event_is_of_message(event) && event->context % 2 == 1 &&
           !function_is_collective(event_function(trace, event));
}

static void add_event(struct tally *self, enum measure measure, const struct event *event)
{
    if (is_library_traffic(self->trace, event))
        return;
    if (event->kind == EVENT_ISSUE && (measure == MEASURE_SENT || measure == MEASURE_RECEIVED))
        add_one_sided(self, event, measure == MEASURE_SENT);
    else if ((event->kind == EVENT_SEND && measure == MEASURE_SENT) ||
             (event->kind == EVENT_DELIVER && measure == MEASURE_RECEIVED) ||
             (event->kind == EVENT_FILE &&
              measure == (event->detail ? MEASURE_WRITTEN : MEASURE_READ)))
        add(self, event, event->rank, event->peer, event->bytes);
    else if (event->kind == EVENT_ATTACH && measure == MEASURE_ATTACHED)
        self->amounts[event->rank] = MAX(self->amounts[event->rank], (int64_t)event->bytes);
    else if (measure == MEASURE_CALLS && stands_for_call(self, event))
        add(self, event, event->rank, event->peer, 1);
}

struct activity {
    uint64_t since_ns, requests;
    int open_calls, undelivered;
};

static struct activity *advance(struct activity *all, int rank, const struct event *event,
                                enum measure measure, int64_t *amounts)
{
    struct activity *own = &all[rank];
    if (own->open_calls == 0 &&
        (measure == MEASURE_COMPUTING || own->requests || own->undelivered > 0))
        amounts[rank] += (int64_t)(event->time_ns - own->since_ns);
    own->since_ns = event->time_ns;
    return own;
}

static void add_times(const struct trace *trace, enum measure measure, int64_t *amounts)
{
    g_autofree struct activity *all = g_new0(struct activity, (size_t)trace->size);
    for (uint32_t step = 1; step < trace_last_step(trace); step++) {
        struct event event = trace_event(trace, step);
        struct activity *own = advance(all, event.rank, &event, measure, amounts);
        own->open_calls +=
            (event.kind == EVENT_ENTER || event.kind == EVENT_EXIT) - (event.kind == EVENT_LEAVE);
        own->undelivered += event.kind == EVENT_SEND;
        if (event.kind == EVENT_LEAVE)
            own->requests = event.receive;
        if (event.kind == EVENT_DELIVER && event.peer >= 0)
            advance(all, event.peer, &event, measure, amounts)->undelivered--;
    }
}

static void add_lines(const struct trace *trace, int64_t *amounts)
{
    g_autofree bool *is_in_line = g_new0(bool, (size_t)trace->size);
    FOR_EACH_IN (const struct output, output, trace->outputs) {
        for (const char *at = output->text; output->rank >= 0 && output->rank < trace->size && *at;
             at++) {
            bool begins_line = !is_in_line[output->rank] && !g_ascii_isspace(*at);
            amounts[output->rank] += begins_line;
            is_in_line[output->rank] = (is_in_line[output->rank] || begins_line) && *at != '\n';
        }
    }
}

int64_t *measure_ranks(const struct trace *trace, enum measure measure, struct selection selection)
{
    int64_t *amounts = g_new0(int64_t, (size_t)trace->size);
    if (measure == MEASURE_LINES) {
        add_lines(trace, amounts);
    } else if (measure >= MEASURE_COMPUTING) {
        add_times(trace, measure, amounts);
    } else {
        g_autoptr(GArray) unexpected = ARRAY_OF(struct event), probes = ARRAY_OF(struct event);
        g_autoptr(GHashTable) probed = g_hash_table_new(NULL, NULL);
        struct tally tally = {trace, selection, amounts, unexpected, probes, probed};
        bool needs_probes = selection.calls && g_strv_contains((const char *const *)selection.calls,
                                                               call_class_names[CLASS_PROBED]);
        for (uint32_t step = 1; step < trace_last_step(trace); step++) {
            struct event event = trace_event(trace, step);
            if (needs_probes)
                follow_probes(&tally, &event);
            for (enum measure part = 0; part <= MEASURE_CALLS; part++)
                if (part == measure || (measure == MEASURE_MOVED && part < MEASURE_MOVED))
                    add_event(&tally, part, &event);
        }
    }
    return amounts;
}

bool trace_is_whole(const struct trace *trace)
{
    for (uint32_t step = 1; step < trace_last_step(trace); step++)
        if (trace_event(trace, step).kind == EVENT_PAUSE && trace_event(trace, step).detail)
            return false;
    return !trace->is_partial;
}
