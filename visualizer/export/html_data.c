/* A page's steps, with their sentences, source lines, output and findings. */
#include "visualizer/export/html_data.h"

#include "base/tools/language.h"

void series_add(json_t *series, const char *field, int64_t number)
{
    if (!json_object_get(series, field))
        json_object_set_new(series, field, json_array());
    json_array_append_new(json_object_get(series, field), json_integer(number));
}

json_t *series_finish(json_t *series)
{
    const char *field;
    json_t *list;
    json_object_foreach (series, field, list)
        for (size_t i = json_array_size(list) - 1; i > 0; i--)
            json_integer_set(json_array_get(list, i),
                             json_integer_value(json_array_get(list, i)) -
                                 json_integer_value(json_array_get(list, i - 1)));
    return series;
}

json_t *json_of_text(char *text)
{
    json_t *json = json_string(text);
    g_free(text);
    return json;
}

struct phrase page_range_phrase(const struct page *page)
{
    uint32_t end = trace_last_step(page->trace), length = page->last - page->first;
    if (length == end)
        return (struct phrase){""};
    uint32_t other = page->last < end ? page->last : page->first - MIN(length, page->first);
    return phrase("The page has steps %d to %d of %d. For others, give mpisim export a range such "
                  "as --steps %d-%d.",
                  (int)page->first, (int)page->last, (int)end, (int)other,
                  (int)(other + MIN(length, end - other)));
}

/* The script knows them by these numbers. */
enum step_mark {
    STEP_OF_CALL,
    STEP_OF_RETURN,
    STEP_OF_OTHER,
    STEP_OF_OUTPUT,
    STEP_OF_CHOICE,
    STEP_OF_EXIT
};

static enum step_mark mark_of(const struct event *event)
{
    return event->kind == EVENT_ENTER    ? STEP_OF_CALL
           : event->kind == EVENT_LEAVE  ? STEP_OF_RETURN
           : event->kind == EVENT_OUTPUT ? STEP_OF_OUTPUT
           : event->kind == EVENT_CHOICE ? STEP_OF_CHOICE
           : event->kind == EVENT_EXIT   ? STEP_OF_EXIT
                                         : STEP_OF_OTHER;
}

static json_t *describe_steps(const struct page *page)
{
    const struct trace *trace = page->trace;
    json_t *steps = json_object();
    for (uint32_t step = page->first; step <= page->last; step++) {
        struct event event = trace_event(trace, step);
        series_add(steps, "lane", trace_has_event(trace, step) ? lane_of(trace, &event) : -1);
        series_add(steps, "mark", mark_of(&event));
        series_add(steps, "site", source_site_at(trace, step));
        series_add(steps, "isAtSite", event.site != 0);
    }
    return series_finish(steps);
}

static json_t *describe_sites(const struct trace *trace)
{
    json_t *sites = json_array();
    for (uint32_t site = 0; site < trace->sites->len; site++) {
        int line = 0;
        const struct source *source = trace_source_at(trace, site, &line);
        guint number = 0;
        g_ptr_array_find(trace->sources, source, &number);
        json_array_append_new(sites, source ? json_pack("{si si}", "source", number, "line", line)
                                            : json_null());
    }
    return sites;
}

static json_t *describe_sources(const struct trace *trace)
{
    json_t *sources = json_array();
    FOR_EACH_POINTER (const struct source, source, trace->sources) {
        json_t *lines = json_array();
        for (int i = 0; i < source->line_count; i++)
            json_array_append_new(lines, json_string(source->lines[i]));
        json_array_append_new(sources, json_pack("{so so}", "name",
                                                 json_of_text(text_printable(source->name)),
                                                 "lines", lines));
    }
    return sources;
}

static json_t *describe_output(const struct page *page)
{
    const struct trace *trace = page->trace;
    json_t *list = json_array();
    FOR_EACH_IN (const struct output, output, trace->outputs) {
        uint32_t step = output->step ? output->step : trace_last_step(trace);
        if (step > page->last || output->rank < 0 || output->rank >= trace->size ||
            !filter_has_lane(page->filter, first_lane_of(trace, output->rank)))
            continue;
        g_auto(GStrv) lines = text_split_lines(output->text);
        for (char **line = lines; *line && (line[1] || **line); line++)
            json_array_append_new(list, json_pack("[Iis]", (json_int_t)step, output->rank, *line));
    }
    return list;
}

static json_t *describe_findings(const struct page *page)
{
    json_t *steps = json_array();
    FOR_EACH_POINTER (const struct finding, finding, page->trace->findings) {
        uint32_t step = step_of_finding(page->trace, finding);
        if (step >= page->first && step <= page->last)
            json_array_append_new(steps, json_integer(step));
    }
    return steps;
}

static json_t *describe_lanes(const struct page *page)
{
    json_t *lanes = json_object();
    FOR_EACH_IN (const int, lane, page->filter->lanes) {
        series_add(lanes, "lane", *lane);
        series_add(lanes, "rank", rank_of_lane(page->trace, *lane));
    }
    return series_finish(lanes);
}

static json_t *describe_verdict(const struct trace *trace)
{
    const struct finding *first = trace_first_finding(trace);
    return json_pack("{ss ss}", "text", narrate_verdict(trace), "severity",
                     first               ? severity_names[first->severity]
                     : trace->is_partial ? severity_names[SEVERITY_WARNING]
                                         : "none");
}

static void add_edition(void *context)
{
    struct page *page = context;
    const struct trace *trace = page->trace;
    json_t *sentences = json_array(), *times = json_array(), *lanes = json_array();
    for (uint32_t step = page->first; step <= page->last; step++) {
        struct phrase time = duration_phrase(trace_event(trace, step).time_ns);
        json_array_append_new(sentences, json_of_text(narrate(trace, step)));
        json_array_append_new(times, json_of_text(text_of(time.text)));
    }
    FOR_EACH_IN (const int, lane, page->filter->lanes)
        json_array_append_new(lanes, json_of_text(filter_lane_name(page->filter, trace, *lane)));
    json_t *edition =
        json_pack("{ss so so so so so so}", "language", language_in_use(), "title",
                  json_of_text(narrate_setting(trace)), "verdict", describe_verdict(trace), "range",
                  json_of_text(text_of(page_range_phrase(page).text)), "sentences", sentences,
                  "times", times, "laneNames", lanes);
    page_add_words(edition, lane_count(trace) > trace->size);
    page_add_scenes(page, edition);
    page_add_panes(page, edition);
    json_array_append_new(json_object_get(page->data, "editions"), edition);
}

void page_describe(struct page *page)
{
    const struct trace *trace = page->trace;
    page->data = json_pack(
        "{sI sI sI sI si so so so so so so sb sb s[]}", "first", (json_int_t)page->first, "last",
        (json_int_t)page->last, "end", (json_int_t)trace_last_step(trace), "openingStep",
        (json_int_t)page->opening, "openingLevel", page->filter->detail, "steps",
        describe_steps(page), "lanes", describe_lanes(page), "sites", describe_sites(trace),
        "sources", describe_sources(trace), "output", describe_output(page), "findings",
        describe_findings(page), "hasFindings", trace->findings->len > 0, "lacksSomeOutput",
        trace->lacks_some_output, "editions");
    page_begin_panes(page);
    language_for_each(add_edition, page);
    page_end_panes(page);
}
