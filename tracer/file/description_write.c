/* From a trace to JSON. */
#include "tracer/file/description.h"

static json_t *strings_to_json(const GPtrArray *strings)
{
    json_t *list = json_array();
    for (guint i = 0; i < strings->len; i++)
        json_array_append_new(list, json_string(strings->pdata[i]));
    return list;
}

static json_t *finding_to_json(const struct finding *finding)
{
    json_t *places = json_array();
    FOR_EACH_POINTER (const struct place, place, finding->places)
        APPEND(places, "{si si ss so ss}", "rank", place->rank, "site", (int)place->site, "call",
               place->call, "details", strings_to_json(place->details), "likewise",
               place->likewise);
    return json_pack("{ss ss sI ss ss ss ss* so}", "kind", finding_kind_names[finding->kind],
                     "severity", severity_names[finding->severity], "time_ns",
                     (json_int_t)finding->time_ns, "message", finding->message, "why", finding->why,
                     "fix", finding->fix, "cause", finding->cause, "places", places);
}

/* Only the functions that were called, each as a number, a name and in Python a method. */
static json_t *functions_to_json(const struct trace *trace)
{
    g_autofree bool *is_called = g_new0(bool, UINT16_MAX + 1);
    for (uint64_t i = 0; i < trace->events.count; i++)
        is_called[((const struct event *)table_at(&trace->events, i))->function] = true;
    json_t *list = json_array();
    for (guint i = 1; i < trace->functions->len; i++) {
        const char *name = trace_mpi_function(trace, i), *method = trace_function(trace, i);
        if (is_called[i])
            APPEND(list, "[iss*]", (int)i, name, strcmp(method, name) == 0 ? NULL : method);
    }
    return list;
}

static void add_topology(json_t *json, const struct communicator *communicator)
{
    json_t *list = json_array();
    FOR_EACH_IN (const struct axis, axis, communicator->axes)
        APPEND(list, "[ib]", axis->size, axis->is_periodic);
    FOR_EACH_IN (const struct contact, edge, communicator->edges)
        APPEND(list, "[iii]", edge->from, edge->to, edge->messages);
    json_object_set_new(json, topology_fields[communicator->topology], list);
}

static json_t *communicators_to_json(const struct trace *trace)
{
    json_t *list = json_array();
    FOR_EACH_IN (const struct communicator, communicator, trace->communicators) {
        json_t *members = json_array();
        FOR_EACH_IN (const struct rank_range, range, communicator->members)
            APPEND(members, "[ii]", range->first, range->count);
        APPEND(list, "{ss so so*}", "name", communicator->name, "members", members, "first_group",
               communicator->first_group ? json_integer(communicator->first_group) : NULL);
        add_topology(json_array_get(list, json_array_size(list) - 1), communicator);
    }
    return list;
}

json_t *describe_run(const struct trace *trace)
{
    json_t *threads = json_array();
    for (guint rank = 0; rank < trace->threads->len; rank++)
        if (g_array_index(trace->threads, guint, rank) > 1)
            APPEND(threads, "[ii]", (int)rank, (int)g_array_index(trace->threads, guint, rank));
    return json_pack("{ss si sb sI sI sI si sI sb sb so so}", "program", trace->program, "ranks",
                     trace->size, "real", trace->is_real, "eager_limit",
                     (json_int_t)trace->eager_limit, "system_buffer",
                     (json_int_t)trace->system_buffer, "seed", (json_int_t)trace->seed, "send_mode",
                     trace->standard_mode, "end_ns", (json_int_t)trace->end_ns, "partial",
                     trace->is_partial, "unrepeatable", trace->is_unrepeatable, "functions",
                     functions_to_json(trace), "threads", threads);
}

json_t *describe_sources(const struct trace *trace)
{
    json_t *sources = json_array(), *sites = json_array();
    FOR_EACH_POINTER (const struct source, source, trace->sources) {
        g_autofree char *text = g_strjoinv("\n", source->lines);
        APPEND(sources, "{ss ss}", "name", source->name, "text", text);
    }
    for (guint i = 1; i < trace->sites->len; i++) {
        struct site site = g_array_index(trace->sites, struct site, i);
        APPEND(sites, "[iis*]", (int)site.source, site.line, site.function);
    }
    return json_pack("{so* so so so so so}", "layout",
                     trace->layout ? layout_to_json(trace->layout, trace->size) : NULL, "sources",
                     sources, "sites", sites, "communicators", communicators_to_json(trace),
                     "algorithms", strings_to_json(trace->algorithms), "labels",
                     strings_to_json(trace->labels));
}

json_t *describe_results(const struct trace *trace)
{
    json_t *findings = json_array(), *outputs = json_array();
    for (guint i = 0; i < trace->findings->len; i++)
        json_array_append_new(findings, finding_to_json(trace->findings->pdata[i]));
    FOR_EACH_IN (const struct output, output, trace->outputs)
        APPEND(outputs, "[iIs]", output->rank, (json_int_t)output->step, output->text);
    return json_pack("{so sb sb so so so}", "findings", findings, "has_output", trace->has_output,
                     "lacks_some_output", trace->lacks_some_output, "outputs", outputs, "samples",
                     describe_samples(trace), "patches", describe_patches(trace));
}
