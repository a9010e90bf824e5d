/* Making and freeing a trace, and looking things up in it without trusting its numbers. */
#include "tracer/trace.h"

#include <unistd.h>

#include "tracer/index.h"
#include "tracer/work.h"

const char *const finding_kind_names[FINDING_KIND_COUNT] = {
    [FINDING_DEADLOCK] = "deadlock",
    [FINDING_TRUNCATION] = "truncation",
    [FINDING_TYPE_MISMATCH] = "type-mismatch",
    [FINDING_COLLECTIVE_MISMATCH] = "collective-mismatch",
    [FINDING_INVALID_ARGUMENT] = "invalid-argument",
    [FINDING_BUFFER_OVERRUN] = "buffer-overrun",
    [FINDING_RMA_SYNC] = "rma-sync",
    [FINDING_LEAK] = "leak",
    [FINDING_LIFECYCLE] = "lifecycle",
    [FINDING_CRASH] = "crash",
    [FINDING_ABORT] = "abort",
    [FINDING_TIMEOUT] = "timeout",
    [FINDING_INTERRUPTED] = "interrupted",
    [FINDING_DEPRECATED] = "deprecated",
    [FINDING_LIMIT] = "limit",
    [FINDING_UNSAFE] = "unsafe",
    [FINDING_RACE] = "race",
    [FINDING_BUFFER_IN_USE] = "buffer-in-use",
    [FINDING_RMA_RACE] = "rma-race",
    [FINDING_UNCHECKED] = "unchecked",
    [FINDING_RANK_COUNT] = "rank-count",
    [FINDING_UNINITIALIZED] = "uninitialized",
};

const char *const severity_names[SEVERITY_COUNT] = {N_("error"), N_("warning"), N_("note")};

static void free_source(void *freed)
{
    struct source *source = freed;
    g_free(source->name);
    g_strfreev(source->lines);
    g_free(source);
}

static void free_place(void *freed)
{
    struct place *place = freed;
    g_free(place->call);
    g_free(place->likewise);
    g_ptr_array_unref(place->details);
    g_free(place);
}

static void free_finding(void *freed)
{
    struct finding *finding = freed;
    g_free(finding->message);
    g_free(finding->why);
    g_free(finding->fix);
    g_ptr_array_unref(finding->places);
    g_clear_pointer(&finding->counts, g_array_unref);
    g_free(finding);
}

static void clear_communicator(void *cleared)
{
    struct communicator *communicator = cleared;
    g_free(communicator->name);
    g_array_unref(communicator->members);
    g_array_unref(communicator->axes);
    g_array_unref(communicator->edges);
}

static void clear_output(void *output)
{
    g_free(((struct output *)output)->text);
}

static void clear_sample(void *sample)
{
    g_array_unref(((struct sample *)sample)->cells);
    g_array_unref(((struct sample *)sample)->blocks);
}

struct trace *trace_new(void)
{
    struct trace *trace = g_new0(struct trace, 1);
    trace->executions = 1;
    trace->sources = g_ptr_array_new_with_free_func(free_source);
    trace->sites = g_array_set_size(array_of(sizeof(struct site), NULL), 1);
    trace->functions = g_ptr_array_new_with_free_func(g_free);
    trace->function_ids = array_of(sizeof(enum function), NULL);
    trace->findings = g_ptr_array_new_with_free_func(free_finding);
    trace->algorithms = g_ptr_array_new_with_free_func(g_free);
    trace->labels = g_ptr_array_new_with_free_func(g_free);
    trace->threads = array_of(sizeof(guint), NULL);
    trace->communicators = array_of(sizeof(struct communicator), clear_communicator);
    trace->outputs = array_of(sizeof(struct output), clear_output);
    trace->samples = array_of(sizeof(struct sample), clear_sample);
    trace->patches = ARRAY_OF(struct patch);
    trace->work = ARRAY_OF(struct work_sample);
    return trace;
}

void trace_free(struct trace *trace)
{
    g_free(trace->program);
    g_clear_pointer(&trace->counts, g_array_unref);
    g_ptr_array_unref(trace->sources);
    g_array_unref(trace->sites);
    g_ptr_array_unref(trace->functions);
    g_array_unref(trace->function_ids);
    g_ptr_array_unref(trace->findings);
    g_ptr_array_unref(trace->algorithms);
    g_ptr_array_unref(trace->labels);
    g_array_unref(trace->threads);
    g_array_unref(trace->communicators);
    g_array_unref(trace->outputs);
    g_array_unref(trace->samples);
    g_array_unref(trace->patches);
    g_array_unref(trace->work);
    table_clear(&trace->events);
    index_free(trace->index);
    layout_free(trace->layout);
    if (trace->file > 0)
        close(trace->file);
    g_free(trace);
}

uint32_t trace_add_source(struct trace *trace, const char *name, const char *text)
{
    struct source *source = g_new0(struct source, 1);
    source->name = text_printable(name);
    source->lines = text_split_lines(text ? text : "");
    source->line_count = (int)g_strv_length(source->lines);
    g_ptr_array_add(trace->sources, source);
    return trace->sources->len - 1;
}

const struct source *trace_source_at(const struct trace *trace, uint32_t site, int *line)
{
    if (site == 0 || site >= trace->sites->len)
        return NULL;
    struct site found = g_array_index(trace->sites, struct site, site);
    *line = found.line;
    return found.source < trace->sources->len ? trace->sources->pdata[found.source] : NULL;
}

struct phrase trace_location(const struct trace *trace, uint32_t site)
{
    struct phrase location = {""};
    int line;
    const struct source *source = trace_source_at(trace, site, &line);
    if (source)
        g_snprintf(location.text, sizeof location.text, "%.255s:%d", source->name, line);
    return location;
}

const char *trace_function_at(const struct trace *trace, uint32_t site)
{
    return site < trace->sites->len ? g_array_index(trace->sites, struct site, site).function
                                    : NULL;
}

const char *trace_function(const struct trace *trace, unsigned function)
{
    return function < trace->functions->len ? trace->functions->pdata[function] : "";
}

const char *trace_mpi_function(const struct trace *trace, unsigned function)
{
    enum function known = function < trace->function_ids->len
                              ? g_array_index(trace->function_ids, enum function, function)
                              : FUNCTION_NONE;
    return known ? function_name(known) : trace_function(trace, function);
}

enum function event_function(const struct trace *trace, const struct event *event)
{
    return event->function < trace->function_ids->len
               ? function_plain(g_array_index(trace->function_ids, enum function, event->function))
               : FUNCTION_NONE;
}

const struct function_row *event_function_row(const struct trace *trace, const struct event *event)
{
    return function_row(event_function(trace, event));
}

const char *interned_printable(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return g_intern_string(printable);
}

const char *trace_label(const struct trace *trace, uint64_t number)
{
    return number - 1 < trace->labels->len ? trace->labels->pdata[number - 1] : "";
}

const char *trace_algorithm(const struct trace *trace, unsigned number)
{
    return number - 1 < trace->algorithms->len ? trace->algorithms->pdata[number - 1] : "";
}

int compare_steps(const void *first, const void *second)
{
    return COMPARE(*(const uint32_t *)first, *(const uint32_t *)second);
}

uint32_t trace_step_at(const struct trace *trace, uint64_t time_ns)
{
    uint32_t later = 1;
    BISECT(later, trace_last_step(trace) + 1, trace_event(trace, later).time_ns <= time_ns);
    return later - 1;
}

struct communicator *trace_add_communicator(struct trace *trace, const char *name)
{
    struct communicator added = {g_utf8_make_valid(name, -1),
                                 .members = array_of(sizeof(struct rank_range), NULL),
                                 .axes = ARRAY_OF(struct axis), .edges = ARRAY_OF(struct contact)};
    g_array_append_val(trace->communicators, added);
    return &g_array_index(trace->communicators, struct communicator, trace->communicators->len - 1);
}

const struct communicator *trace_communicator(const struct trace *trace, uint32_t context)
{
    static GArray nobody;
    static const struct communicator unknown = {"", .members = &nobody, .axes = &nobody,
                                                .edges = &nobody};
    return context / 2 < trace->communicators->len
               ? &g_array_index(trace->communicators, struct communicator, context / 2)
               : &unknown;
}

int communicator_size(const struct communicator *communicator)
{
    int size = 0;
    FOR_EACH_IN (const struct rank_range, range, communicator->members)
        size += range->count;
    return size;
}

int communicator_member(const struct communicator *communicator, int rank)
{
    FOR_EACH_IN (const struct rank_range, range, communicator->members) {
        if (rank < range->count)
            return range->first + rank;
        rank -= range->count;
    }
    return -1;
}

int communicator_rank_of(const struct communicator *communicator, int process)
{
    int before = 0;
    FOR_EACH_IN (const struct rank_range, range, communicator->members) {
        if (process >= range->first && process < range->first + range->count)
            return before + process - range->first;
        before += range->count;
    }
    return -1;
}

const struct finding *trace_first_finding(const struct trace *trace)
{
    return trace->findings->len ? trace->findings->pdata[0] : NULL;
}

bool trace_has_failed(const struct trace *trace)
{
    FOR_EACH_POINTER (const struct finding, finding, trace->findings)
        if (finding->severity == SEVERITY_ERROR)
            return true;
    return false;
}

const struct finding *trace_root_cause(const struct trace *trace)
{
    const struct finding *first = trace_first_finding(trace);
    return first && first->severity != SEVERITY_NOTE ? first : NULL;
}

struct finding *trace_add_finding(struct trace *trace, enum finding_kind kind,
                                  enum severity severity, uint64_t time_ns, const char *message)
{
    struct finding *finding = g_new0(struct finding, 1);
    *finding = (struct finding){kind, severity, time_ns, g_utf8_make_valid(message, -1),
                                .places = g_ptr_array_new_with_free_func(free_place)};
    finding_explain(finding, "", "");
    g_ptr_array_add(trace->findings, finding);
    return finding;
}

void finding_explain(struct finding *finding, const char *why, const char *fix)
{
    g_free(finding->why);
    g_free(finding->fix);
    finding->why = g_utf8_make_valid(why, -1);
    finding->fix = g_utf8_make_valid(fix, -1);
}

void finding_add_count(struct finding *finding, int ranks)
{
    if (!finding->counts) {
        finding->counts = ARRAY_OF(int);
        finding->shown_count = ranks;
    }
    guint at = 0;
    while (at < finding->counts->len && g_array_index(finding->counts, int, at) < ranks)
        at++;
    if (at == finding->counts->len || g_array_index(finding->counts, int, at) != ranks)
        g_array_insert_val(finding->counts, at, ranks);
}

struct place *finding_add(struct finding *finding, int rank, uint32_t site, const char *call)
{
    struct place *place = g_new0(struct place, 1);
    *place = (struct place){rank, site, text_printable(call),
                            g_ptr_array_new_with_free_func(g_free), g_strdup("")};
    g_ptr_array_add(finding->places, place);
    return place;
}

void place_add_detail(struct place *place, const char *detail)
{
    if (*detail)
        g_ptr_array_add(place->details, g_utf8_make_valid(detail, -1));
}

void place_set_likewise(struct place *place, const char *likewise)
{
    g_free(place->likewise);
    place->likewise = g_utf8_make_valid(likewise, -1);
}

uint64_t trace_eager_limit(const struct trace *trace, int from, int to)
{
    const struct layout *layout = trace->layout;
    return layout && from >= 0 && to >= 0
               ? network_medium(&layout->platform, layout->nodes[from], layout->nodes[to])
                     ->eager_limit
               : trace->eager_limit;
}
