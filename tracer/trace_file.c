/* A trace on disk: a header, a JSON description, and the events. */
#include <jansson.h>
#include <string.h>

#include "tracer/trace.h"

#define MAGIC "MPISIMTR"
enum { FORMAT_VERSION = 1 };

struct header {
    char magic[8];
    uint32_t version, event_bytes;
    uint64_t description_bytes, event_count;
};

#define EACH(array, index, value) \
    for (size_t index = 0; ((value) = json_array_get(array, index)); (index)++)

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
    for (guint i = 0; i < finding->places->len; i++) {
        const struct place *place = finding->places->pdata[i];
        json_array_append_new(places, json_pack("{si si ss so ss}", "rank", place->rank, "site",
                                                (int)place->site, "call", place->call, "details",
                                                strings_to_json(place->details), "likewise",
                                                place->likewise));
    }
    return json_pack("{ss ss sI ss ss ss so}", "kind", finding_kind_names[finding->kind],
                     "severity", severity_names[finding->severity], "time_ns",
                     (json_int_t)finding->time_ns, "message", finding->message, "why", finding->why,
                     "fix", finding->fix, "places", places);
}

static json_t *description_of(const struct trace *trace)
{
    json_t *sources = json_array(), *sites = json_array(), *findings = json_array();
    for (guint i = 0; i < trace->sources->len; i++) {
        const struct source *source = trace->sources->pdata[i];
        g_autofree char *text = g_strjoinv("\n", source->lines);
        json_array_append_new(sources, json_pack("{ss ss}", "name", source->name, "text", text));
    }
    for (guint i = 1; i < trace->sites->len; i++) {
        struct site site = g_array_index(trace->sites, struct site, i);
        json_array_append_new(sites, json_pack("[ii]", (int)site.source, site.line));
    }
    for (guint i = 0; i < trace->findings->len; i++)
        json_array_append_new(findings, finding_to_json(trace->findings->pdata[i]));
    return json_pack("{ss si sb sI sI sI sI sb sb so so so so}", "program", trace->program, "ranks",
                     trace->size, "real", trace->is_real, "eager_limit",
                     (json_int_t)trace->eager_limit, "system_buffer",
                     (json_int_t)trace->system_buffer, "seed", (json_int_t)trace->seed, "end_ns",
                     (json_int_t)trace->end_ns, "partial", trace->is_partial, "unrepeatable",
                     trace->is_unrepeatable, "functions", strings_to_json(trace->functions),
                     "sources", sources, "sites", sites, "findings", findings);
}

bool trace_write(const struct trace *trace, FILE *out)
{
    json_auto_t *description = description_of(trace);
    g_autofree char *text = json_dumps(description, JSON_COMPACT);
    struct header header = {MAGIC, FORMAT_VERSION, sizeof(struct event), strlen(text),
                            trace->events->len};
    fwrite(&header, sizeof header, 1, out);
    fputs(text, out);
    if (trace->events->len > 0)
        fwrite(trace->events->data, sizeof(struct event), trace->events->len, out);
    return fflush(out) == 0 && !ferror(out);
}

bool trace_file_is_trace(const char *path)
{
    char magic[sizeof MAGIC] = "";
    FILE *in = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    bool matches = in && fread(magic, sizeof magic - 1, 1, in) == 1 && strcmp(magic, MAGIC) == 0;
    if (in)
        fclose(in);
    return matches;
}

static int index_of(const char *const names[], int count, const char *name)
{
    while (--count >= 0 && strcmp(names[count], name) != 0)
        continue;
    return count;
}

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
    int kind = index_of(finding_kind_names, FINDING_KIND_COUNT, kind_name),
        severity = index_of(severity_names, SEVERITY_COUNT, severity_name);
    if (kind < 0 || severity < 0)
        return false;
    struct finding *finding = trace_add_finding(trace, kind, severity, (uint64_t)time_ns, message);
    finding_explain(finding, why, fix);
    EACH (places, i, place)
        if (!read_place(finding, place))
            return false;
    return true;
}

static bool read_lists(struct trace *trace, json_t *description)
{
    json_t *item;
    EACH (json_object_get(description, "functions"), i, item)
        g_ptr_array_add(trace->functions,
                        text_printable(json_is_string(item) ? json_string_value(item) : ""));
    EACH (json_object_get(description, "sources"), i, item) {
        const char *name, *text;
        if (json_unpack(item, "{ss ss}", "name", &name, "text", &text))
            return false;
        trace_add_source(trace, name, text);
    }
    EACH (json_object_get(description, "sites"), i, item) {
        struct site site;
        if (json_unpack(item, "[ii]", &site.source, &site.line) || site.line < 1)
            return false;
        g_array_append_val(trace->sites, site);
    }
    EACH (json_object_get(description, "findings"), i, item)
        if (!read_finding(trace, item))
            return false;
    return true;
}

static bool read_description(struct trace *trace, const char *text, size_t bytes)
{
    json_auto_t *description = json_loadb(text, bytes, 0, NULL);
    const char *program;
    int is_real, is_partial, is_unrepeatable;
    json_int_t numbers[4];
    if (json_unpack(description, "{ss si sb sI sI sI sI sb sb}", "program", &program, "ranks",
                    &trace->size, "real", &is_real, "eager_limit", &numbers[0], "system_buffer",
                    &numbers[1], "seed", &numbers[2], "end_ns", &numbers[3], "partial", &is_partial,
                    "unrepeatable", &is_unrepeatable))
        return false;
    trace->program = text_printable(program);
    trace->is_real = is_real;
    trace->is_partial = is_partial;
    trace->is_unrepeatable = is_unrepeatable;
    trace->eager_limit = (uint64_t)numbers[0];
    trace->system_buffer = (uint64_t)numbers[1];
    trace->seed = (uint64_t)numbers[2];
    trace->end_ns = (uint64_t)numbers[3];
    return trace->size > 0 && trace->size <= 1 << SOURCE_BITS && read_lists(trace, description);
}

static bool events_are_sound(const struct trace *trace)
{
    for (guint i = 0; i < trace->events->len; i++) {
        const struct event *event = &g_array_index(trace->events, struct event, i);
        if (event->kind >= EVENT_KIND_COUNT || event->rank < 0 || event->rank >= trace->size ||
            event->peer >= trace->size || event->site >= trace->sites->len)
            return false;
    }
    return true;
}

static bool read_contents(struct trace *trace, const char *contents, size_t bytes,
                          struct phrase *problem)
{
    struct header header;
    *problem = phrase("it is cut off before its first event");
    if (bytes < sizeof header)
        return false;
    memcpy(&header, contents, sizeof header);
    if (header.version > FORMAT_VERSION) {
        *problem = phrase("it has format %d, from a newer mpisim; this one reads up to %d",
                          (int)header.version, FORMAT_VERSION);
        return false;
    }
    if (header.description_bytes > bytes - sizeof header)
        return false;
    *problem = phrase("it is damaged");
    if (header.event_bytes != sizeof(struct event) ||
        !read_description(trace, contents + sizeof header, header.description_bytes))
        return false;
    size_t start = sizeof header + header.description_bytes;
    uint64_t whole_events = MIN(header.event_count, (bytes - start) / sizeof(struct event));
    trace->is_partial |= whole_events < header.event_count;
    g_array_append_vals(trace->events, contents + start, (guint)whole_events);
    return events_are_sound(trace);
}

struct trace *trace_read(const char *path, struct phrase *problem)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
    if (!file) {
        *problem = phrase("%s", error->message);
        return NULL;
    }
    struct trace *trace = trace_new();
    if (read_contents(trace, g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
                      problem))
        return trace;
    trace_free(trace);
    return NULL;
}
