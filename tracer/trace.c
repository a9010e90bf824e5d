#include "tracer/trace.h"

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
    g_free(finding);
}

struct trace *trace_new(void)
{
    struct trace *trace = g_new0(struct trace, 1);
    trace->executions = 1;
    trace->sources = g_ptr_array_new_with_free_func(free_source);
    trace->sites = g_array_set_size(g_array_new(false, true, sizeof(struct site)), 1);
    trace->functions = g_ptr_array_new_with_free_func(g_free);
    trace->findings = g_ptr_array_new_with_free_func(free_finding);
    trace->events = g_array_new(false, false, sizeof(struct event));
    return trace;
}

void trace_free(struct trace *trace)
{
    g_free(trace->program);
    g_ptr_array_unref(trace->sources);
    g_array_unref(trace->sites);
    g_ptr_array_unref(trace->functions);
    g_ptr_array_unref(trace->findings);
    g_array_unref(trace->events);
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

const char *trace_function(const struct trace *trace, unsigned function)
{
    return function < trace->functions->len ? trace->functions->pdata[function] : "";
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
