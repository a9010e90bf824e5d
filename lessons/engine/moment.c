#include "lessons/engine/moment.h"

#include "visualizer/visualizer.h"

#define FORM "^(?:rank (\\d{1,6})|all) (enter|leave)s? (.+?)(?: #([1-9]\\d{0,6}))?$"
enum { GROUP_RANK = 1, GROUP_VERB, GROUP_CALL, GROUP_OCCURRENCE };

static bool is_call_of(const struct trace *trace, const struct event *event, const char *words)
{
    if (event->kind != EVENT_ENTER)
        return false;
    if (g_regex_match_simple("^MPI_[A-Z][a-z]\\w*$", words, 0, 0))
        return strcmp(trace_mpi_function(trace, event->function), words) == 0;
    int line;
    const struct source *source = trace_source_at(trace, (uint32_t)event->site, &line);
    return source && line > 0 && line <= source->line_count &&
           strstr(source->lines[line - 1], words);
}

static int number_matched(const GMatchInfo *match, int group, int usual)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits && *digits ? (int)g_ascii_strtoll(digits, NULL, 10) : usual;
}

/* 0 if there is none. */
static uint32_t find_call(const struct trace *trace, const GMatchInfo *match)
{
    g_autofree char *verb = g_match_info_fetch(match, GROUP_VERB),
                    *words = g_match_info_fetch(match, GROUP_CALL);
    int rank = number_matched(match, GROUP_RANK, ANY_RANK),
        occurrence = number_matched(match, GROUP_OCCURRENCE, 1);
    g_autofree int *counts = g_new0(int, (size_t)trace->size);
    uint32_t latest = 0;
    for (uint32_t step = 1; step < trace_last_step(trace); step++) {
        struct event event = trace_event(trace, step);
        if ((rank == ANY_RANK || event.rank == rank) && is_call_of(trace, &event, words) &&
            ++counts[event.rank] == occurrence)
            latest = MAX(latest, strcmp(verb, "enter") == 0 ? step : step_until(trace, step));
    }
    return latest == NEVER ? 0 : latest;
}

uint32_t moment_find(struct trace *trace, const char *name, uint32_t usual, struct phrase *problem)
{
    index_build(trace);
    if (!name)
        return usual;
    g_autoptr(GRegex) form = g_regex_new(FORM, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    uint32_t step = g_regex_match(form, name, 0, &match) ? find_call(trace, match) : 0;
    if (!step && !step_named(trace, name, &step))
        fail(problem, phrase("no finding or step has '%s'", name));
    return step;
}
