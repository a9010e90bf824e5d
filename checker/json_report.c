/* The result of a run as JSON. Scripts rely on these fields: see docs/reference.md. */

#include "base/units.h"
#include "checker/checker.h"

static json_t *text_or_null(const char *phrase_text)
{
    g_autofree char *text = text_of(phrase_text);
    return *text ? json_string(text) : json_null();
}

static json_t *place_to_json(const struct trace *trace, const struct place *place)
{
    int line = 0;
    const struct source *source = trace_source_at(trace, place->site, &line);
    json_t *details = json_array();
    for (guint i = 0; i < place->details->len; i++)
        json_array_append_new(details, text_or_null(place->details->pdata[i]));
    return json_pack("{so so ss? so so}", "rank",
                     place->rank >= 0 ? json_integer(place->rank) : json_null(), "call",
                     text_or_null(place->call), "file", source ? source->name : NULL, "line",
                     source ? json_integer(line) : json_null(), "details", details);
}

static json_t *finding_to_json(const struct trace *trace, const struct finding *finding)
{
    json_t *where = json_array();
    for (guint i = 0; i < finding->places->len; i++)
        json_array_append_new(where, place_to_json(trace, finding->places->pdata[i]));
    json_t *object =
        json_pack("{ss ss? ss so so so ss? so}", "kind", finding_kind_names[finding->kind], "cause",
                  finding->cause, "severity", severity_names[finding->severity], "message",
                  text_or_null(finding->message), "why", text_or_null(finding->why), "fix",
                  text_or_null(finding->fix), "replay", finding->replay, "where", where);
    if (finding->counts) {
        json_t *counts = json_array();
        FOR_EACH_IN (int, ranks, finding->counts)
            json_array_append_new(counts, json_integer(*ranks));
        json_object_set_new(object, "ranks", json_integer(finding->shown_count));
        json_object_set_new(object, "rank_counts", counts);
    }
    return object;
}

json_t *findings_to_json(const struct trace *trace)
{
    json_t *findings = json_array();
    for (guint i = 0; i < trace->findings->len; i++)
        json_array_append_new(findings, finding_to_json(trace, trace->findings->pdata[i]));
    return findings;
}

static json_t *counts_to_json(const GArray *counts)
{
    json_t *list = json_array();
    FOR_EACH_IN (struct count_result, count, counts)
        json_array_append_new(list,
                              json_pack("{si ss si si sb}", "ranks", count->ranks, "verdict",
                                        count->verdict, "status", count->status, "executions",
                                        (int)count->executions, "complete", count->is_complete));
    return list;
}

bool report_write(FILE *out, const struct trace *trace, int status)
{
    bool ran_to_its_end = !trace->is_incomplete;
    FOR_EACH_POINTER (const struct finding, finding, trace->findings) {
        ran_to_its_end &= finding->kind != FINDING_TIMEOUT && finding->kind != FINDING_INTERRUPTED;
    }
    json_auto_t *report =
        json_pack("{ss si si so si sb sb so}", "verdict", verdict_of(trace), "status", status,
                  "ranks", trace->size, "virtual_seconds",
                  trace->is_real ? json_null() : json_real((double)trace->end_ns / NS_PER_SECOND),
                  "executions", (int)trace->executions, "complete", ran_to_its_end, "repeatable",
                  !trace->is_real && !trace->is_unrepeatable, "findings", findings_to_json(trace));
    json_object_set_new(report, "rank_kind",
                        json_string(trace->has_light_ranks ? "light" : "process"));
    if (trace->index && trace->index->slowdown)
        json_object_update_new(report, profile_to_json(trace, trace->index->slowdown));
    if (trace->counts)
        json_object_set_new(report, "counts", counts_to_json(trace->counts));
    return json_dumpf(report, out, JSON_INDENT(1) | JSON_REAL_PRECISION(12)) == 0 &&
           fputc('\n', out) != EOF && fflush(out) == 0;
}
