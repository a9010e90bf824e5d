/* Why a run was not faster, as lines of text in the style of a finding. */
#include <math.h>

#include "base/units.h"
#include "checker/checker.h"
#include "tracer/analysis/thread_times.h"

enum { SHOWN_PLACES = 3, TIME_COLUMNS = 13, MANY_CALLS = 5 };

/* Three significant digits. */
static struct phrase about(double ns)
{
    double unit = pow(10, MAX(0, floor(log10(MAX(ns, 1))) - 2));
    return duration_phrase((uint64_t)(round(ns / unit) * unit));
}

static int percent(double share)
{
    return (int)round(100 * share);
}

static struct phrase chain_phrase(const struct evidence *it)
{
    if (!it->is_of_messages)
        return phrase("the ranks compute in turn: each waits for one that has had to wait itself");
    return it->holds_sends ? phrase("%d ranks go in turn, from rank %d to rank %d: each send is "
                                    "held until its receiver has finished sending",
                                    it->ranks, it->rank, it->other_rank)
                           : phrase("%d ranks go in turn, from rank %d to rank %d: each sends only "
                                    "once it has received",
                                    it->ranks, it->rank, it->other_rank);
}

static struct phrase headline_of(const struct trace *trace, const struct slowdown *slowdown)
{
    const struct evidence *it = &slowdown->evidence;
    const char *call = trace_function(trace, slowdown->culprits->function);
    struct phrase lost = about(slowdown->lost_ns[slowdown->cause]);
    switch (slowdown->cause) {
    case SLOW_IMBALANCE:
        return it->moves
                   ? phrase(
                         "the work is uneven: now one rank and now another has the most, and the "
                         "others wait for it")
                   : phrase("the work is uneven: rank %d computes for %s, but rank %d for %s",
                            it->rank, about((double)it->ns).text, it->other_rank,
                            about((double)it->other_ns).text);
    case SLOW_SERIAL:
        return phrase("rank %d computes alone for %s, while the others have nothing to do",
                      it->rank, about((double)it->ns).text);
    case SLOW_CHAIN:
        return chain_phrase(it);
    case SLOW_BOTTLENECK:
        return it->is_of_messages
                   ? phrase("rank %d exchanges messages with %d ranks one by one, and they queue "
                            "for it",
                            it->rank, it->ranks)
                   : phrase("rank %d computes for %d ranks one by one, and they queue for it",
                            it->rank, it->ranks);
    case SLOW_LATENCY:
        return it->calls < MANY_CALLS ? phrase("%s goes in the fixed cost of calls, which is much "
                                               "for so little computing",
                                               lost.text)
                                      : phrase("%s goes in the fixed cost of many small messages: "
                                               "one rank makes %lu calls of %s",
                                               lost.text, it->calls, call);
    case SLOW_BANDWIDTH:
        return it->bytes ? phrase("%s goes in moving data: one %s moves up to %s at a rank",
                                  lost.text, call, size_phrase(it->bytes).text)
                         : phrase("%s goes in moving data", lost.text);
    default:
        return phrase("the ranks compute for %d%% of the run, and hardly wait",
                      percent(slowdown->factors.parallel));
    }
}

static struct phrase remedy_of(const struct slowdown *slowdown)
{
    const struct evidence *it = &slowdown->evidence;
    switch (slowdown->cause) {
    case SLOW_IMBALANCE:
        return phrase("give the ranks equal work, not equal ranges: deal the items out cyclically, "
                      "or on request.");
    case SLOW_SERIAL:
        return phrase(
            "let every rank do a part of this work, and combine the parts with a collective call.");
    case SLOW_CHAIN:
        return !it->is_of_messages
                   ? phrase("compute what does not depend on the other rank before waiting for it, "
                            "pass results on in smaller pieces, or use MPI_Scan.")
               : it->holds_sends ? phrase("use MPI_Sendrecv, or post an MPI_Irecv before the send.")
                                 : phrase("use a collective call such as MPI_Bcast, MPI_Reduce or "
                                          "MPI_Scan, or send before receiving.");
    case SLOW_BOTTLENECK:
        return it->is_of_messages
                   ? phrase("use a collective call, in which all ranks share the sending, or give "
                            "this rank fewer and smaller messages.")
                   : phrase("let each rank do this work for itself.");
    case SLOW_LATENCY:
        return it->calls < MANY_CALLS
                   ? phrase("give each rank more to compute, or make fewer calls.")
                   : phrase("put many values into one message, and move the call out of the inner "
                            "loop.");
    default:
        return phrase(
            "move only the data that the other rank reads, and only when it has changed.");
    }
}

static struct phrase detail_of(const struct trace *trace, const struct culprit *culprit)
{
    const char *function = trace_function_at(trace, culprit->site);
    struct phrase cost =
        culprit->rank < 0 ? phrase("costs %s", about(culprit->ns).text)
                          : phrase("costs %s, on rank %d", about(culprit->ns).text, culprit->rank);
    struct phrase after = trace_location(trace, culprit->after);
    if (culprit->kind != CULPRIT_STRETCH)
        return function && culprit->kind == CULPRIT_LINE ? phrase("%s, in %s", cost.text, function)
                                                         : cost;
    return *after.text ? phrase("not the call, but the computing between %s and here %s",
                                after.text, cost.text)
                       : phrase("not the call, but the computing before it %s", cost.text);
}

static void add_places(GArray *lines, const struct trace *trace, const struct slowdown *slowdown,
                       int width)
{
    for (int i = 0; i < MIN(slowdown->culprit_count, SHOWN_PLACES); i++) {
        const struct culprit *culprit = &slowdown->culprits[i];
        g_autofree char *code =
            code_at(trace, culprit->site, trace_function(trace, culprit->function));
        text_lines_add(lines, TONE_CODE, "  ", *code ? code : _("the rank's end"), width);
        text_lines_add_phrase(lines, TONE_PLAIN, "      ", detail_of(trace, culprit).text, width);
    }
}

/* A line may lie in a function that the program calls from many places. */
static void add_phase(GArray *lines, const struct trace *trace, const struct slowdown *slowdown,
                      int width)
{
    struct event call = trace_event(trace, slowdown->step);
    if (slowdown->culprits->kind == CULPRIT_LINE && call.kind == EVENT_ENTER && call.site)
        text_lines_add_advice(lines, _("when"),
                              phrase("worst just before the %s at %s",
                                     trace_function(trace, call.function),
                                     trace_location(trace, (uint32_t)call.site).text)
                                  .text,
                              width);
}

static void add_gain(GArray *lines, const struct slowdown *slowdown, int width)
{
    double run_ns = (double)slowdown->factors.run_ns;
    double scale = slowdown->gain < 1.5 ? 100 : 10;
    struct phrase gain =
        phrase("without this, the run would be %g times as fast, and take %s.",
               round(slowdown->gain * scale) / scale, about(run_ns / slowdown->gain).text);
    if (slowdown->cause == SLOW_LATENCY || slowdown->cause == SLOW_BANDWIDTH)
        gain = phrase("%s The messages that you keep will still cost something.", gain.text);
    text_lines_add_advice(lines, _("gain"), gain.text, width);
}

GPtrArray *profile_caveats(const struct trace *trace, const struct slowdown *slowdown)
{
    bool has_threads = false;
    FOR_EACH_IN (const guint, threads, trace->threads)
        has_threads |= *threads > 1;
    const struct {
        bool holds;
        const char *text;
    } caveats[] = {
        {trace->is_partial,
         N_("the trace is cut off, and this is the run only as far as it goes.")},
        {trace->is_real,
         N_("a real trace shows neither which lines computed nor when data moved. Latency is "
            "told from bandwidth by a message's size, and a rank that the system held up seems to "
            "compute.")},
        {slowdown->factors.computing_ns == 0,
         N_("this run's computing took no virtual time, so the efficiency means nothing.")},
        {trace->seed != 0, N_("the seed adds random delays, which count as latency.")},
        {has_threads, N_("the efficiency is that of each rank's first thread, whose waits for the "
                         "others count as computing.")},
        {slowdown->cause == SLOW_NONE && trace->size > 1,
         N_("work that every rank repeats counts as computing here; mpisim scale finds it.")},
        {trace->size == 1, N_("one rank has nobody to wait for; give more with -n.")}};
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(caveats); i++)
        if (caveats[i].holds)
            g_ptr_array_add(texts, g_strdup(_(caveats[i].text)));
    struct thread_times times = has_threads ? thread_times_of(trace) : (struct thread_times){0};
    if (times.computing > 0)
        g_ptr_array_add(
            texts, text_of(phrase("all %d threads together compute for %d%% of the run, are in MPI "
                                  "for %d%%, wait for one another for %d%%, and have no work for "
                                  "the rest.",
                                  lane_count(trace), (int)lround(100 * times.computing),
                                  (int)lround(100 * times.in_mpi), (int)lround(100 * times.waiting))
                               .text));
    return texts;
}

void profile_render(GArray *lines, const struct trace *trace, const struct slowdown *slowdown,
                    int width)
{
    const struct factors *it = &slowdown->factors;
    bool is_slow = slowdown->cause != SLOW_NONE;
    g_autofree char *heading =
        is_slow ? g_strdup_printf("%s[%s]: ", _("slow"), slow_cause_names[slowdown->cause])
                : g_strdup_printf("%s: ", _("efficient"));
    text_lines_add_phrase(lines, is_slow ? TONE_WARNING : TONE_NOTE, heading,
                          headline_of(trace, slowdown).text, width);
    text_lines_add(lines, TONE_PLAIN, "", "", 0);
    text_lines_add_phrase(
        lines, TONE_PLAIN, "  ",
        phrase("efficiency %d%% = load balance %d%% x serialisation %d%% x transfer %d%%",
               percent(it->parallel), percent(it->load_balance), percent(it->serialisation),
               percent(it->transfer))
            .text,
        width);
    text_lines_add_phrase(
        lines, TONE_PLAIN, "  ",
        phrase("with -n %d, the run takes %s", trace->size, about((double)it->run_ns).text).text,
        width);
    if (is_slow) {
        text_lines_add(lines, TONE_PLAIN, "", "", 0);
        add_places(lines, trace, slowdown, width);
        text_lines_add(lines, TONE_PLAIN, "", "", 0);
        add_phase(lines, trace, slowdown, width);
        if (it->computing_ns > 0)
            add_gain(lines, slowdown, width);
        text_lines_add_advice(lines, _("fix"), remedy_of(slowdown).text, width);
    }
    g_autoptr(GPtrArray) caveats = profile_caveats(trace, slowdown);
    FOR_EACH_POINTER (const char, caveat, caveats)
        text_lines_add_advice(lines, _("note"), caveat, width);
}

static void add_row(GArray *lines, const struct phrase cells[3], const char *name)
{
    g_autoptr(GString) row = g_string_new("");
    for (int i = 0; i < 3; i++) {
        g_autofree char *text = text_of(cells[i].text);
        g_string_append_printf(row, "%*s%s", MAX(1, TIME_COLUMNS - text_width(text)), "", text);
    }
    g_string_append_printf(row, "  %s", name);
    text_lines_add(lines, TONE_PLAIN, "", row->str, 0);
}

static void add_spots(GArray *lines, const struct trace *trace, const struct hot_spots *spots,
                      int most, bool are_functions)
{
    for (const struct hot_spot *spot = spots->all; spot < spots->all + MIN(spots->count, most);
         spot++)
        add_row(lines,
                (struct phrase[]){about(spot->critical_ns), about(spot->all_ns - spot->critical_ns),
                                  about(spot->all_ns / trace->size)},
                are_functions ? trace_function_at(trace, spot->site)
                              : trace_location(trace, spot->site).text);
}

void profile_render_computing(GArray *lines, const struct trace *trace,
                              const struct slowdown *slowdown, int most)
{
    if (slowdown->lines.count == 0)
        return;
    text_lines_add(lines, TONE_PLAIN, "", "", 0);
    add_row(lines,
            (struct phrase[]){phrase("critical"), phrase("not critical"), phrase("per rank")},
            _("computing, by line and function"));
    add_spots(lines, trace, &slowdown->lines, most, false);
    add_spots(lines, trace, &slowdown->functions, most - 1, true);
}

void profile_print(FILE *out, const struct trace *trace, const struct slowdown *slowdown,
                   const char *view_arguments)
{
    g_autoptr(GArray) lines = text_lines_new();
    profile_render(lines, trace, slowdown, terminal_columns(out));
    if (slowdown->cause != SLOW_NONE) {
        bool is_one_delay = slowdown->cause == SLOW_IMBALANCE || slowdown->cause == SLOW_SERIAL;
        g_autofree char *command =
            g_strdup_printf("mpisim view --mark %s --step %u %s", is_one_delay ? "waits" : "path",
                            slowdown->step, view_arguments);
        text_lines_add_advice(lines, _("see"), command, 0);
    }
    profile_render_computing(lines, trace, slowdown, SHOWN_PLACES);
    text_lines_print(out, lines);
}
