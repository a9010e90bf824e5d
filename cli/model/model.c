/* `mpisim model`: collective algorithms side by side, over a range of sizes. */
#include "base/units.h"
#include "cli/commands/commands.h"
#include "cli/model/results.h"
#include "cli/options/parser.h"
#include "cli/output/saving.h"
#include "model/tools/machine.h"
#include "model/tools/timing.h"

enum {
    LARGEST_BYTES = 1 << 30,
    RANGE_FACTOR = 4,
    NAME_COLUMNS = 20,
    SHOWN_LINKS = 3,
    MOST_MODELLED_RANKS = 1 << 20
};

static enum collective collective_named(const char *typed)
{
    const char *names[COLLECTIVE_NEIGHBOR_ALLGATHER];
    for (int i = 0; i < COLLECTIVE_NEIGHBOR_ALLGATHER; i++)
        names[i] = collective_name(i);
    g_autofree char *name = g_ascii_strdown(typed, -1);
    return one_of("model", name + (g_str_has_prefix(name, "mpi_") ? strlen("mpi_") : 0), names,
                  COLLECTIVE_NEIGHBOR_ALLGATHER);
}

static GPtrArray *algorithms_named(enum collective collective, const char *list)
{
    GPtrArray *chosen = g_ptr_array_new();
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        struct algorithm_choice choice = {0};
        struct phrase problem;
        g_autofree char *setting =
            g_strconcat(collective_name(collective), "=",
                        g_strstrip(strchr(*name, '=') ? strchr(*name, '=') + 1 : *name), NULL);
        if (!algorithm_choice_parse(&choice, setting, &problem))
            refuse(problem);
        g_ptr_array_add(chosen, (void *)&algorithms[choice.of[collective] - 1]);
    }
    for (size_t i = 0; !*list && i < algorithm_count; i++)
        if (algorithms[i].collective == collective)
            g_ptr_array_add(chosen, (void *)&algorithms[i]);
    return chosen;
}

/* "1K,1M" or "1K..1M", in any mixture. */
static GArray *sizes_named(const char *list)
{
    GArray *sizes = g_array_new(false, false, sizeof(uint64_t));
    g_auto(GStrv) parts = g_strsplit(*list ? list : ",", ",", -1);
    for (char **part = parts; *part; part++) {
        g_auto(GStrv) ends = g_strsplit(g_strstrip(*part), "..", 2);
        uint64_t first = size_in_bytes("--bytes", ends[0] ? ends[0] : ""),
                 last = ends[1] ? size_in_bytes("--bytes", ends[1]) : first;
        if (last > LARGEST_BYTES || last < first)
            refuse(phrase("--bytes takes sizes up to 1 GiB, and ranges such as 1K..1M, not '%s'",
                          *part));
        for (uint64_t size = first; size < last; size = MAX(1, size * RANGE_FACTOR))
            g_array_append_val(sizes, size);
        g_array_append_val(sizes, last);
    }
    return sizes;
}

static void name_node(const void *platform, int node, char name[HOST_NAME_BYTES])
{
    platform_name_node(platform, node, name);
}

static void describe_busiest_links(GString *text, const struct timing_request *request,
                                   struct timing *timing)
{
    for (int shown = 0; shown < SHOWN_LINKS; shown++) {
        int busiest = 0;
        double longest_ns = 0;
        for (int link = 0; link < timing->link_count; link++) {
            double ns = timing->link_bytes[link] > 0
                            ? 1000 * timing->link_bytes[link] /
                                  (double)link_bandwidth(request->platform, link)
                            : 0;
            busiest = ns > longest_ns ? link : busiest;
            longest_ns = MAX(ns, longest_ns);
        }
        if (longest_ns == 0)
            return;
        g_autofree char *size =
            g_format_size_full((guint64)timing->link_bytes[busiest], G_FORMAT_SIZE_IEC_UNITS);
        g_autofree char *line =
            text_of(phrase("%s: %s, busy %d%% of the time",
                           link_name(request->platform, busiest, name_node, request->platform).text,
                           size, (int)(100 * longest_ns / timing->ns + 0.5))
                        .text);
        g_string_append_printf(text, "  %-*s%s\n", NAME_COLUMNS,
                               shown ? "" : request->algorithm->name, line);
        timing->link_bytes[busiest] = 0;
    }
}

static void add_row(struct results *results, const struct timing_request *request,
                    const struct timing *timing)
{
    uint64_t bytes = (uint64_t)request->call.receive.bytes;
    g_autofree char *time = rounded_duration(timing->ns / 1e9),
                    *rate = g_strdup_printf("%.3g", (double)bytes / MAX(timing->ns, 1));
    print_cells(NAME_COLUMNS, 5,
                (struct phrase[]){phrase("%s", request->algorithm->name), size_phrase(bytes),
                                  phrase("%s%s", timing->is_extrapolated ? "~" : "", time),
                                  phrase("%s", rate), phrase("%lu", (uint64_t)timing->messages)});
    fflush(stdout);
    json_array_append_new(
        results->rows, json_pack("{ss si sI sf sI sb}", "algorithm", request->algorithm->name,
                                 "ranks", request->call.size, "bytes", (json_int_t)bytes, "seconds",
                                 timing->ns / 1e9, "messages", (json_int_t)timing->messages,
                                 "extrapolated", timing->is_extrapolated));
    plot_add(&results->plot, request->algorithm->name, (double)bytes, timing->ns / 1e9);
}

static char *size_label(double bytes)
{
    return text_of(size_phrase((uint64_t)bytes).text);
}

static void set_size(struct collective_call *call, uint64_t bytes)
{
    call->receive.bytes = (int64_t)bytes;
    call->send.bytes =
        (int64_t)bytes * (call->collective == COLLECTIVE_REDUCE_SCATTER ? call->size : 1);
    call->item_bytes =
        call->collective >= COLLECTIVE_REDUCE && bytes % sizeof(double) == 0 ? sizeof(double) : 1;
    bool forwards_blocks = call->collective == COLLECTIVE_ALLGATHER ||
                           call->collective == COLLECTIVE_ALLTOALL ||
                           call->collective == COLLECTIVE_REDUCE_SCATTER;
    if (forwards_blocks && bytes * (uint64_t)call->size > UINT32_MAX)
        refuse(phrase("%s from each of %d ranks is too much to model: the limit is 4 GiB in all",
                      size_phrase(bytes).text, call->size));
}

static void compare(struct results *results, struct timing_request *request,
                    const GPtrArray *chosen, const GArray *sizes)
{
    g_autoptr(GString) links = g_string_new("");
    bool has_estimates = false;
    print_cells(NAME_COLUMNS, 5,
                (struct phrase[]){phrase("algorithm"), phrase("size"), phrase("time"),
                                  phrase("GB/s"), phrase("messages")});
    for (guint i = 0; i < sizes->len * chosen->len; i++) {
        set_size(&request->call, g_array_index(sizes, uint64_t, i / chosen->len));
        request->algorithm = chosen->pdata[i % chosen->len];
        struct timing timing = timing_of(request);
        if (timing.is_too_large)
            refuse(phrase("%s with %s on %d ranks is too much to model: the limit is %d messages",
                          request->algorithm->name,
                          size_phrase((uint64_t)request->call.receive.bytes).text,
                          request->call.size, MOST_MODELLED_MESSAGES));
        add_row(results, request, &timing);
        has_estimates |= timing.is_extrapolated;
        if (i / chosen->len + 1 == sizes->len)
            describe_busiest_links(links, request, &timing);
        g_free(timing.link_bytes);
    }
    if (has_estimates)
        puts(_("~ is extrapolated from the first rounds, which are all alike."));
    g_autofree char *heading = text_of(
        phrase("The busiest links at %s:", size_phrase((uint64_t)request->call.receive.bytes).text)
            .text);
    if (links->len > 0)
        printf("\n%s\n%s", heading, links->str);
}

int command_model(char **words)
{
    struct machine_request wanted = {0};
    struct results results = {
        json_array(), {.x_label = size_label, .y_label = rounded_duration}, .findings = NULL};
    const char *ranks = "64", *bytes = "8..4M", *names = "";
    bool exact = false;
    const struct option table[] = {
        {"--platform", "NAME|FILE",
         N_("the modelled machine: laptop, cluster, k, phi, instructions or a file (laptop)"),
         .target = &wanted.platform},
        {"-n", "N", N_("the number of ranks (64)"), .target = &ranks},
        {"-np", "N", N_("the same"), .target = &ranks},
        {"-N", "N", N_("ranks on each node"), .target = &wanted.per_node},
        {"--shape", "XxYxZ", N_("the sides of the torus (near a cube)"), .target = &wanted.shape},
        {"--hostfile", "FILE", N_("the hosts, as lines of host, host:N or host slots=N"),
         .target = &wanted.host_file},
        {"--eager-limit", "SIZE", N_("the largest send that is buffered (the platform's)"),
         .target = &wanted.eager_limit},
        {"--bytes", "SIZES", N_("the size of each rank's block, as in 1M, 1K,1M or 1K..1M (8..4M)"),
         .target = &bytes},
        {"--algorithm", "A[,B...]", N_("the algorithms to compare (all)"), .target = &names},
        {"--exact", NULL, N_("time every round, however many are alike"), .target = &exact},
        {"--report", "FILE", N_("write the result as JSON"), .target = &results.report_path},
        {"--csv", "FILE", N_("write the table as CSV"), .target = &results.csv_path},
        {"--svg", "FILE", N_("write the plot as SVG"), .target = &results.svg_path},
        {0}};
    if (options_parse(words, table,
                      N_("Usage: mpisim model COLLECTIVE [OPTIONS]\n\nTimes a collective's "
                         "algorithms on a modelled network, with no processes.\n\nExample: mpisim "
                         "model allreduce --platform k -n 512 --bytes 1K..16M\n")) != 1)
        refuse(phrase("give one collective, as in: mpisim model allreduce --platform k -n 512"));
    saving_protect(wanted.platform);
    saving_protect(wanted.host_file);
    saving_announce(results.report_path);
    saving_announce(results.csv_path);
    saving_announce(results.svg_path);
    struct timing_request request = {
        .call = {collective_named(words[0]),
                 .size = (int)whole_number("-n", ranks, 1, MOST_MODELLED_RANKS)},
        .is_exact = exact};
    g_autoptr(GPtrArray) chosen = algorithms_named(request.call.collective, names);
    g_autoptr(GArray) sizes =
        sizes_named(request.call.collective == COLLECTIVE_BARRIER ? "0" : bytes);
    struct phrase problem = {""};
    struct machine *machine =
        machine_new(&wanted, 1, &(struct application){request.call.size, NULL}, &problem);
    refuse_if(problem);
    request.platform = &machine->platform;
    request.nodes = machine->nodes;
    request.call.shape = machine->shape;

    g_autofree char *title =
        text_of(phrase("%s on %d ranks of %s", collective_name(request.call.collective),
                       request.call.size, machine_describe(machine).text)
                    .text);
    printf("%s\n\n", title);
    results.plot.title = title;
    results.plot.x_name = _("size");
    results.plot.y_name = _("time");
    compare(&results, &request, chosen, sizes);
    results_conclude(&results);
    machine_free(machine);
    return 0;
}
