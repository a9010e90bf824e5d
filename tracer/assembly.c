/* Makes a trace out of a run's facts. */
#include "base/hash.h"
#include "base/prefetch.h"
#include "tracer/python.h"

struct trace *trace_begin(const struct facts *facts, const char *program)
{
    struct trace *trace = trace_new();
    trace->program = text_printable(program);
    trace->size = facts->settings.size;
    trace->has_light_ranks = facts->settings.is_light;
    trace->is_real = facts->settings.real;
    trace->eager_limit = facts->settings.eager_limit;
    trace->system_buffer = facts->settings.system_buffer;
    trace->seed = facts->settings.seed;
    trace->standard_mode = facts->settings.standard_mode;
    trace->is_partial = facts->events_were_dropped;
    trace->is_unrepeatable = facts->is_unrepeatable || facts->has_free_threads || facts->may_vary ||
                             facts->settings.compute == COMPUTE_MEASURED;
    for (enum function function = 0; function < FUNCTION_COUNT; function++) {
        g_ptr_array_add(trace->functions, g_strdup(function_name(function)));
        g_array_append_val(trace->function_ids, function);
    }
    for (size_t i = 0; i < algorithm_count; i++)
        g_ptr_array_add(trace->algorithms, g_strdup(algorithms[i].name));
    for (int rank = 0; rank < trace->size; rank++) {
        const struct position_record *finished = facts_position(facts, rank, POSITION_FINISHED);
        trace->end_ns =
            MAX(trace->end_ns, MAX(facts->ranks[rank].clock_ns, finished ? finished->time_ns : 0));
    }
    return trace;
}

struct sort_key {
    uint32_t time_bits, number;
};

/* A stable radix sort, so causes stay before their effects. Fresh memory is much of a long trace's
 * cost, so the keys lie at the end of the table that the events will fill from its start. */
static const struct sort_key *in_order_of_time(const GPtrArray *events, struct table table)
{
    enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, HALF_BITS = 32 };
    guint count = events->len;
    struct sort_key *result = (struct sort_key *)((struct event *)table.memory + count) - count,
                    *from = result, *to = result - count;
    uint64_t bits = 0;
    for (int half = 0; half == 0 || (half == 1 && bits >> HALF_BITS); half++) {
        for (guint i = 0; i < count; i++) {
            guint number = half ? from[i].number : i;
            const struct event *event = events->pdata[number];
            from[i] = (struct sort_key){(uint32_t)(event->time_ns >> half * HALF_BITS), number};
            bits |= event->time_ns;
        }
        for (int shift = 0; shift < HALF_BITS && bits >> half * HALF_BITS >> shift;
             shift += DIGIT_BITS) {
            guint starts[DIGITS + 1] = {0};
            for (guint i = 0; i < count; i++)
                starts[(from[i].time_bits >> shift) % DIGITS + 1]++;
            for (int digit = 1; digit < DIGITS; digit++)
                starts[digit] += starts[digit - 1];
            for (guint i = 0; i < count; i++)
                to[starts[(from[i].time_bits >> shift) % DIGITS]++] = from[i];
            struct sort_key *sorted = to;
            to = from;
            from = sorted;
        }
    }
    return memmove(result, from, count * sizeof *from);
}

/* The events of a waiting message carry its sender's call. */
static int owner_of_site(const struct event *event)
{
    bool at_receiver = event->kind == EVENT_QUEUED || event->kind == EVENT_ROOM ||
                       (event->kind == EVENT_MATCH && !event->receive) ||
                       (event->kind == EVENT_LAND && event->detail != LANDING_AT_ORIGIN);
    return at_receiver ? event->peer : event->rank;
}

enum { REMEMBERED_SITES = 16 };

struct rank_state {
    bool is_paused;
    struct {
        uint64_t address;
        uint32_t site;
    } sites[REMEMBERED_SITES];
};

struct assembly {
    struct trace *trace;
    struct site_resolver *resolver;
    struct comm_numbering *numbering;
    struct annotations *annotations;
    struct rank_state *ranks;
    GHashTable *untraced; /* the messages and receives that began during a pause */
    GArray *sightings;
    const struct facts *facts;
    GHashTable *methods; /* NULL unless the program is in Python */
};

static uint32_t site_of(struct assembly *self, int rank, uint64_t address)
{
    size_t slot = hash_pair(address, 0) % REMEMBERED_SITES;
    if (self->ranks[rank].sites[slot].address != address) {
        self->ranks[rank].sites[slot].address = address;
        self->ranks[rank].sites[slot].site = site_of_call(self->resolver, rank, address);
    }
    return self->ranks[rank].sites[slot].site;
}

/* The devices know nothing of MPI_Pcontrol. What ends a traced message or receive is kept. */
static bool falls_in_pause(struct assembly *self, const struct event *event)
{
    if (event->kind == EVENT_PAUSE)
        self->ranks[event->rank].is_paused = event->detail;
    if (!event_is_of_message(event))
        return (event->kind == EVENT_CHOICE || event->kind == EVENT_THREAD) &&
               self->ranks[event->rank].is_paused;
    if (self->ranks[event->rank].is_paused &&
        (event->kind == EVENT_SEND || event->kind == EVENT_POST))
        g_hash_table_add(self->untraced, GSIZE_TO_POINTER(event->message | event->receive));
    return g_hash_table_size(self->untraced) > 0 &&
           (!event->message ||
            g_hash_table_contains(self->untraced, GSIZE_TO_POINTER(event->message))) &&
           (!event->receive ||
            g_hash_table_contains(self->untraced, GSIZE_TO_POINTER(event->receive)));
}

/* Returns false for an event that is no step. */
static bool adapt(struct assembly *self, struct event *event, uint32_t step)
{
    struct trace *trace = self->trace;
    trace->end_ns = MAX(trace->end_ns, event->time_ns);
    event->peer = event->peer < 0 || event->peer >= trace->size ? ANY_RANK : event->peer;
    if (self->methods && (address_is_python(event->site) || !event->site))
        event->function = python_function_in(trace, self->facts, self->methods, event->rank,
                                             call_site_at((void *)event->site, event->function));
    if (event->kind == EVENT_JOIN)
        numbering_note_join(self->numbering, event);
    if (event->kind == EVENT_WINDOW_SEEN) {
        event->context = numbering_context(self->numbering, event->rank, event->context);
        g_array_append_vals(self->sightings, &(struct sighting){*event, step}, 1);
    }
    if (event->kind >= EVENT_KIND_COUNT || falls_in_pause(self, event) ||
        ((event->kind == EVENT_OUTPUT || event->kind == EVENT_MARK) &&
         !annotations_apply(self->annotations, event, step)))
        return false;
    int owner = owner_of_site(event) < 0 ? event->rank : owner_of_site(event);
    event->site = site_of(self, owner, event->site);
    if (event_has_context(event))
        event->context = numbering_context(self->numbering, owner, event->context);
    trace->has_windows |= event->kind == EVENT_EPOCH;
    guint *threads = &g_array_index(trace->threads, guint, event->rank);
    *threads = MAX(*threads, event->thread + 1U);
    return true;
}

void trace_take_events(struct trace *trace, struct facts *facts, struct site_resolver *resolver)
{
    enum { LOOK_AHEAD = 16 };
    if (facts->settings.real)
        real_events_align(facts);
    guint count = facts->events->len;
    trace->events = table_in_memory(sizeof(struct event), count);
    const struct sort_key *order = in_order_of_time(facts->events, trace->events);
    void *const *records = facts->events->pdata;
    g_autofree struct rank_state *ranks = g_new0(struct rank_state, (size_t)trace->size);
    g_autoptr(GHashTable) untraced = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) sightings = ARRAY_OF(struct sighting);
    g_autoptr(GHashTable) methods =
        facts_are_of_python(facts) ? g_hash_table_new(NULL, NULL) : NULL;
    struct assembly self = {trace,
                            resolver,
                            numbering_new(trace),
                            annotations_new(facts, trace),
                            ranks,
                            untraced,
                            sightings,
                            facts,
                            methods};
    g_array_set_size(trace->threads, (guint)trace->size);

    struct event *events = trace->events.memory;
    uint32_t kept = 0;
    for (guint i = 0; i < count; i++) {
        __builtin_prefetch(&records[order[MIN(i + 2 * LOOK_AHEAD, count - 1)].number]);
        prefetch_bytes(records[order[MIN(i + LOOK_AHEAD, count - 1)].number], 2 * sizeof *events);
        events[kept] = *(const struct event *)records[order[i].number];
        kept += adapt(&self, &events[kept], kept + 1);
    }
    trace->events.count = kept;
    numbering_finish(self.numbering, facts);
    annotations_finish(self.annotations);
    topologies_count_messages(trace);
    samples_take(trace, facts);
    window_samples_take(trace, facts, sightings);
    trace_sort_samples(trace);
    arrays_take(trace, facts);
    work_take(trace, facts, resolver);
    trace->layout = layout_new(facts, trace);
}
