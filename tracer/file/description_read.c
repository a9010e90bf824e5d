/* From JSON to a trace. The file may be damaged or hostile, so every number is checked. */
#include "tracer/file/description.h"

enum { MOST_LANES = 2 << SOURCE_BITS };

static bool read_place(struct finding *finding, json_t *json)
{
    int rank, site;
    const char *call, *likewise;
    json_t *details, *detail;
    if (json_unpack(json, "{si si ss so ss}", "rank", &rank, "site", &site, "call", &call,
                    "details", &details, "likewise", &likewise))
        return false;
    struct place *place = finding_add(finding, rank, (uint32_t)site, call);
    place_set_likewise(place, likewise);
    EACH (details, i, detail)
        place_add_detail(place, json_is_string(detail) ? json_string_value(detail) : "");
    return true;
}

static bool read_finding(struct trace *trace, json_t *json)
{
    const char *kind_name, *severity_name, *message, *why, *fix;
    json_int_t time_ns;
    json_t *places, *place;
    if (json_unpack(json, "{ss ss sI ss ss ss so}", "kind", &kind_name, "severity", &severity_name,
                    "time_ns", &time_ns, "message", &message, "why", &why, "fix", &fix, "places",
                    &places))
        return false;
    int kind = text_index_among(finding_kind_names, FINDING_KIND_COUNT, kind_name),
        severity = text_index_among(severity_names, SEVERITY_COUNT, severity_name);
    if (kind < 0 || severity < 0)
        return false;
    struct finding *finding = trace_add_finding(trace, kind, severity, (uint64_t)time_ns, message);
    finding_explain(finding, why, fix);
    finding->cause = g_intern_string(json_string_value(json_object_get(json, "cause")));
    EACH (places, i, place)
        if (!read_place(finding, place))
            return false;
    return true;
}

static void read_strings(GPtrArray *strings, json_t *list)
{
    json_t *item;
    EACH (list, i, item)
        g_ptr_array_add(strings,
                        text_printable(json_is_string(item) ? json_string_value(item) : ""));
}

static bool read_functions_and_threads(struct trace *trace, json_t *description)
{
    json_t *item;
    int number, count, lanes = trace->size;
    const char *name;
    EACH (json_object_get(description, "functions"), i, item) {
        if (json_unpack(item, "[is]", &number, &name) || number < (int)trace->functions->len ||
            number > UINT16_MAX)
            return false;
        const char *method = json_string_value(json_array_get(item, 2)),
                   *shown = method ? method : name;
        while ((int)trace->functions->len <= number)
            g_ptr_array_add(trace->functions,
                            text_printable((int)trace->functions->len == number ? shown : ""));
        /* The build that wrote the trace may have numbered its functions otherwise. */
        enum function known = FUNCTION_COUNT - 1;
        while (known != FUNCTION_NONE && strcmp(function_name(known), name) != 0)
            known--;
        g_array_append_val(g_array_set_size(trace->function_ids, (guint)number), known);
        trace->has_windows |= function_row(known)->kind == KIND_WINDOW;
    }
    g_array_set_size(trace->threads, (guint)trace->size);
    EACH (json_object_get(description, "threads"), i, item) {
        if (json_unpack(item, "[ii]", &number, &count) || number < 0 || number >= trace->size ||
            count < 1 || count > MOST_LANES - lanes)
            return false;
        g_array_index(trace->threads, guint, number) = (guint)count;
        lanes += count;
    }
    return true;
}

bool read_run(struct trace *trace, json_t *description)
{
    const char *program;
    int is_real, is_partial, is_unrepeatable, mode;
    if (trace->program ||
        json_unpack(description, "{ss si sb sI sI sI si sI sb sb}", "program", &program, "ranks",
                    &trace->size, "real", &is_real, "eager_limit", &trace->eager_limit,
                    "system_buffer", &trace->system_buffer, "seed", &trace->seed, "send_mode",
                    &mode, "end_ns", &trace->end_ns, "partial", &is_partial, "unrepeatable",
                    &is_unrepeatable))
        return false;
    trace->program = text_printable(program);
    trace->is_real = is_real;
    trace->is_partial = is_partial;
    trace->is_unrepeatable = is_unrepeatable;
    trace->standard_mode = mode;
    return trace->size > 0 && trace->size <= 1 << SOURCE_BITS && mode >= 0 && mode <= SEND_READY &&
           read_functions_and_threads(trace, description);
}

static bool read_topology(const struct trace *trace, struct communicator *communicator,
                          json_t *json)
{
    json_t *item;
    for (enum neighbourhood kind = NEIGHBOURS_BY_TRAFFIC; kind <= NEIGHBOURS_IN_GRAPH; kind++)
        if (json_object_get(json, topology_fields[kind]))
            communicator->topology = kind;
    EACH (json_object_get(json, topology_fields[communicator->topology]), i, item) {
        int size, is_periodic;
        struct contact edge;
        if (communicator->topology == NEIGHBOURS_IN_GRID) {
            if (json_unpack(item, "[ib]", &size, &is_periodic) || size < 1 || size > trace->size)
                return false;
            g_array_append_vals(communicator->axes, &(struct axis){size, is_periodic}, 1);
        } else {
            if (json_unpack(item, "[iii]", &edge.from, &edge.to, &edge.messages))
                return false;
            g_array_append_val(communicator->edges, edge);
        }
    }
    return true;
}

static bool read_communicator(struct trace *trace, json_t *json)
{
    const char *name;
    json_t *members, *item;
    int first_group = 0;
    if (json_unpack(json, "{ss so s?i}", "name", &name, "members", &members, "first_group",
                    &first_group))
        return false;
    struct communicator *communicator = trace_add_communicator(trace, name);
    communicator->first_group = first_group;
    int room = trace->size;
    EACH (members, i, item) {
        struct rank_range range;
        if (json_unpack(item, "[ii]", &range.first, &range.count) || range.first < 0 ||
            range.count < 1 || range.count > MIN(room, trace->size - range.first))
            return false;
        room -= range.count;
        g_array_append_val(communicator->members, range);
    }
    return first_group >= 0 && first_group <= communicator_size(communicator) &&
           read_topology(trace, communicator, json);
}

bool read_sources(struct trace *trace, json_t *description)
{
    json_t *item;
    EACH (json_object_get(description, "sources"), i, item) {
        const char *name, *text;
        if (json_unpack(item, "{ss ss}", "name", &name, "text", &text))
            return false;
        trace_add_source(trace, name, text);
    }
    EACH (json_object_get(description, "sites"), i, item) {
        const char *function = json_string_value(json_array_get(item, 2));
        struct site site = {.function = function ? interned_printable(function) : NULL};
        if (json_unpack(item, "[ii]", &site.source, &site.line) || site.line < 1)
            return false;
        g_array_append_val(trace->sites, site);
    }
    EACH (json_object_get(description, "communicators"), i, item)
        if (!read_communicator(trace, item))
            return false;
    if ((item = json_object_get(description, "layout")) &&
        (trace->layout || !(trace->layout = layout_from_json(item, trace->size))))
        return false;
    read_strings(trace->algorithms, json_object_get(description, "algorithms"));
    read_strings(trace->labels, json_object_get(description, "labels"));
    return json_is_object(description);
}

bool read_results(struct trace *trace, json_t *description)
{
    json_t *item;
    EACH (json_object_get(description, "findings"), i, item)
        if (!read_finding(trace, item))
            return false;
    EACH (json_object_get(description, "outputs"), i, item) {
        int rank;
        json_int_t step;
        const char *text;
        if (json_unpack(item, "[iIs]", &rank, &step, &text))
            return false;
        g_array_append_vals(trace->outputs, &(struct output){rank, (uint32_t)step, g_strdup(text)},
                            1);
    }
    if (!read_samples(trace, json_object_get(description, "samples")) ||
        !read_patches(trace, json_object_get(description, "patches")))
        return false;
    trace->has_output = json_is_true(json_object_get(description, "has_output"));
    trace->lacks_some_output = json_is_true(json_object_get(description, "lacks_some_output"));
    return json_is_object(description);
}
