/* The table of a run's options. They end at the program's name; the rest is the program's. */
#include "cli/options/run_options.h"

#include "base/version.h"

/* Smaller than the usual one, because a check spends it in many executions. */
enum { CONTROLLED_POLL_BUDGET = 5000000 };

static struct run_options options;
static struct program program; /* whose options are being read */

static void keep_size(struct given given)
{
    *(uint64_t *)given.option->target = size_in_bytes(given.name, given.value);
}

static void keep_count(struct given given)
{
    *(uint64_t *)given.option->target = whole_number(given.name, given.value, 1, INT64_MAX);
}

static void keep_seconds(struct given given)
{
    *(double *)given.option->target = positive_number(given.name, given.value);
}

static void keep_minutes(struct given given)
{
    *(double *)given.option->target = 60 * positive_number(given.name, given.value);
}

static void set_ranks(struct given given)
{
    program.ranks = (int)whole_number(given.name, given.value, 1, MOST_REAL_RANKS);
}

static int compare_counts(const void *first, const void *second)
{
    return *(const int *)first - *(const int *)second;
}

static void set_rank_counts(struct given given)
{
    g_clear_pointer(&options.rank_counts, g_array_unref);
    GArray *counts = options.rank_counts = ARRAY_OF(int);
    g_auto(GStrv) parts = g_strsplit(*given.value ? given.value : ",", ",", -1);
    for (char **part = parts; *part; part++) {
        int ranks = (int)whole_number(given.name, g_strstrip(*part), 1, MOST_LIGHT_RANKS);
        g_array_append_val(counts, ranks);
    }
    g_array_sort(counts, compare_counts);
    for (guint i = 1; i < counts->len; i++)
        if (g_array_index(counts, int, i) == g_array_index(counts, int, i - 1))
            g_array_remove_index(counts, i--);
}

static void set_seed(struct given given)
{
    options.job.settings.seed = whole_number(given.name, given.value, 0, INT64_MAX);
}

static void set_send_mode(struct given given)
{
    options.job.settings.standard_mode =
        one_of(given.name, given.value,
               (const char *[]){"standard", "synchronous", "buffered", "ready"}, 4);
}

static void set_compute(struct given given)
{
    options.job.settings.compute =
        one_of(given.name, given.value, (const char *[]){"counted", "measured", "free"}, 3);
}

static void set_rank_kind(struct given given)
{
    options.job.rank_kind = one_of(given.name, given.value,
                                   (const char *[]){"auto", "process", "light"}, RANK_KIND_COUNT);
}

static void set_launcher(struct given given)
{
    options.job.launcher = one_of(given.name, given.value, launcher_names, LAUNCHER_COUNT);
}

static void set_language(struct given given)
{
    language_choose(given.value);
}

static void set_debugged(struct given given)
{
    options.job.debugged_rank = (int)whole_number(given.name, given.value, 0, MOST_LOCAL_PROCESSES);
}

static void add_picks(struct given given)
{
    if (!picks_parse(&options.job.settings.picks, given.value))
        refuse(phrase("--pick takes tokens that the viewer gave, for up to %d messages, not '%s'",
                      MOST_PICKS, given.value));
}

static void add_export(struct given given)
{
    const char *text = given.value;
    if (*text == '=' || !*text)
        refuse(phrase("%s takes NAME=value or NAME, not '%s'", given.name, text));
    if (!strchr(text, '=') && !g_getenv(text)) {
        struct phrase problem = phrase("%s %s: that variable is not set", given.name, text);
        if (options.purpose != FOR_MPIEXEC)
            refuse(problem);
        /* Job scripts pass on LD_LIBRARY_PATH whether or not it is set. */
        say(problem);
        return;
    }
    if (options.job.programs->len > 0)
        say(phrase("%s %s holds for every program of the job, not only for this one", given.name,
                   text));
    g_ptr_array_add(options.job.exports, strchr(text, '=')
                                             ? g_strdup(text)
                                             : g_strconcat(text, "=", g_getenv(text), NULL));
}

static void add_algorithms(struct given given)
{
    struct phrase problem;
    if (!algorithm_choice_parse(&options.job.settings.algorithms, given.value, &problem))
        refuse(problem);
    g_autofree char *all = options.job.algorithms
                               ? g_strjoin(",", options.job.algorithms, given.value, NULL)
                               : g_strdup(given.value);
    options.job.algorithms = g_intern_string(all);
}

/* Has the explorer take the run's decisions, as in a check or a replay. */
static void control(struct job_settings *settings)
{
    struct algorithm_choice direct = {0};
    settings->is_controlled = true;
    if (settings->poll_budget == default_job_settings.poll_budget)
        settings->poll_budget = CONTROLLED_POLL_BUDGET;
    /* In a tree, a rank would wait for another whose data it does not need. */
    algorithm_choice_parse(&direct, "bcast=linear,reduce=linear", &(struct phrase){""});
    for (int i = 0; i < COLLECTIVE_COUNT; i++)
        if (!settings->algorithms.of[i])
            settings->algorithms.of[i] = direct.of[i];
}

static void set_replay(struct given given)
{
    static struct replay replay;
    if (!token_read(given.value, &replay.choices, &replay.fill))
        refuse(phrase("--replay takes a token that mpisim check gave, not '%s'", given.value));
    options.job.replay = &replay;
    control(&options.job.settings);
}

static void ignore(struct given given)
{
    say(phrase("ignoring %s%s%s, which only tunes another launcher", given.name,
               given.value ? " " : "", given.value ? given.value : ""));
}

static void set_binding(struct given given)
{
    static const char *const finer_or_coarser[] = {"hwthread", "socket",  "package", "numa",
                                                   "board",    "l1cache", "l2cache", "l3cache",
                                                   "cpu-list", "user",    "rr",      NULL};
    g_autofree char *level = g_strndup(given.value, strcspn(given.value, ":"));
    if (g_strv_contains(finer_or_coarser, level))
        ignore(given);
    else
        options.job.is_unbound = one_of(given.name, level, (const char *[]){"core", "none"}, 2);
}

static void set_one_per_node(struct given given)
{
    (void)given;
    options.job.wanted.per_node = "1";
}

/* ppr:N:node is Open MPI's newer way to write -N, and so may decide the number of ranks. */
static void set_mapping(struct given given)
{
    g_autofree char *lowered = g_ascii_strdown(given.value, -1);
    g_auto(GStrv) parts = g_strsplit_set(lowered, ":,", -1);
    guint count = g_strv_length(parts), used = 0;
    if (count >= 3 && strcmp(parts[0], "ppr") == 0 && strcmp(parts[2], "node") == 0) {
        whole_number("--map-by ppr", parts[1], 1, MOST_REAL_RANKS);
        options.job.wanted.per_node = g_intern_string(parts[1]);
        used = 3;
    }
    if (g_strv_contains((const char *const *)parts, "oversubscribe")) {
        options.job.may_oversubscribe = true;
        used += 1 + !*parts[0];
    }
    if (used == 0)
        ignore(given);
    else if (used < count)
        say(phrase("ignoring the part of %s %s that only tunes another launcher", given.name,
                   given.value));
}

static void show_help(struct given given)
{
    (void)given;
    run_options_print_help();
    exit(0);
}

static void show_version(struct given given)
{
    (void)given;
    exit(puts("mpisim " MPISIM_VERSION) == EOF);
}

enum {
    IS_PRESENTATION = 2, /* and so no part of what makes the same run again */
    IS_CHECKS = 4 | IS_PRESENTATION,
    IS_SCALES = 8 | IS_PRESENTATION,
};

static const struct option table[] = {
    {"-n -np --np --n -c", "N", N_("the number of ranks (2)"), .take = set_ranks},
    {"--real", NULL, N_("real processes over UCX, not the simulator"),
     .target = &options.job.settings.real},
    {"--eager-limit", "SIZE",
     N_("the largest standard send that is buffered; 0 for none, inf for all (16K)"),
     .target = &options.job.wanted.eager_limit},
    {"--system-buffer", "SIZE", N_("each simulated rank's room for unexpected messages (64M)"),
     .take = keep_size, .target = &options.job.settings.system_buffer},
    {"--seed", "N", N_("another legal, repeatable order of events (0)"), .take = set_seed},
    {"--send-mode", "MODE", N_("treat standard sends as synchronous, buffered or ready"),
     .take = set_send_mode},
    {"--replay", "TOKEN", N_("the execution that check reported"), .take = set_replay},
    {"--pick", "TOKEN", N_("the other match that the viewer's o key picked"), .take = add_picks},
    {"--algorithm", "OP=NAME", N_("a collective's algorithm, as in allreduce=ring"),
     .take = add_algorithms},
    {"--platform", "NAME|FILE",
     N_("the modelled machine: laptop, cluster, k, phi, instructions or a file (laptop)"),
     .target = &options.job.wanted.platform},
    {"--shape", "XxYxZ", N_("the sides of the torus (near a cube)"),
     .target = &options.job.wanted.shape},
    {"--hostfile -hostfile -machinefile --machinefile -f", "FILE",
     N_("the hosts, as lines of host, host:N or host slots=N"),
     .target = &options.job.wanted.host_file},
    {"-host --host -hosts -H", "A,B:N", N_("the hosts of this program"), .target = &program.hosts},
    {"-N -ppn --ppn -npernode --npernode -perhost", "N", N_("ranks on each node"),
     .target = &options.job.wanted.per_node},
    {"--native", "PROGRAM", N_("what runs on coprocessors instead of the program"),
     .target = &options.job.coprocessor_program},
    {"--compute", "CLOCK",
     N_("what computing costs in virtual time: counted, measured or free (counted)"),
     .take = set_compute},
    {"--rank-kind", "KIND",
     N_("what a simulated rank is: auto, process or light (auto: light from 16 ranks, if safe)"),
     .take = set_rank_kind},
    {"--poll-budget", "N",
     N_("fruitless polls before a loop is called endless (20000000; in check, 5000000)"),
     .take = keep_count, .target = &options.job.settings.poll_budget},
    {"--cflags", "FLAGS", N_("more flags for compiling a source file"),
     .target = &options.job.build.flags},
    {"--sanitize", NULL, N_("compile a source file with ASan and UBSan"),
     .target = &options.job.build.is_sanitized},
    {"-x", "NAME[=VALUE]", N_("an environment variable for the ranks"), .take = add_export},
    {"-genv -env", "NAME VALUE", NULL, .take = add_export, .traits = TAKES_PAIR},
    {"-wdir --wdir -wd", "FOLDER", N_("where the ranks start"),
     .target = &options.job.working_folder},
    {"--timeout", "SECONDS", N_("stop at this wall-clock time, and say where each rank is"),
     .take = keep_seconds, .target = &options.job.time_limit},
    {"-maxtime", "MINUTES", N_("the same in minutes"), .take = keep_minutes,
     .target = &options.job.time_limit},
    {"--launcher", "NAME",
     N_("what starts a real run: auto, local, srun, mpirun or prterun (auto)"),
     .take = set_launcher},
    {"--launcher-flags", "FLAGS", N_("more flags for srun, mpirun or prterun"),
     .target = &options.job.launcher_flags},
    {"--bind-to -bind-to", "core|none",
     N_("give each real rank cores of its own, if there are enough (core)"), .take = set_binding},
    {"--gdb", "RANK", N_("run this rank in gdb, while the others wait for it"),
     .take = set_debugged, .traits = IS_PRESENTATION},
    {"--tag-output -tag-output -l -prepend-rank", NULL,
     N_("begin each line of output with its rank"), .target = &options.job.tags_output,
     .traits = IS_PRESENTATION},
    {"--budget", "SECONDS", N_("how long check searches (up to 10)"), .take = keep_seconds,
     .target = &options.check.budget, .traits = IS_CHECKS},
    {"--max-executions", "N", N_("how many executions check tries"), .take = keep_count,
     .target = &options.check.most_executions, .traits = IS_CHECKS},
    {"--unconfined", NULL, N_("let the program that is checked change your real files"),
     .target = &options.check.is_unconfined, .traits = IS_CHECKS},
    {"--ranks", "N,N,...",
     N_("the numbers of ranks that check or scale tries and compares (in scale, 1,2,4,8)"),
     .take = set_rank_counts, .traits = IS_CHECKS | IS_SCALES},
    {"--weak", NULL, N_("tells scale that the work grows with the ranks"),
     .target = &options.is_weak, .traits = IS_SCALES},
    {"--csv", "FILE", N_("write scale's table as CSV"), .target = &options.csv_path,
     .traits = IS_SCALES},
    {"--svg", "FILE", N_("write scale's plot as SVG"), .target = &options.svg_path,
     .traits = IS_SCALES},
    {"--trace", "FILE", N_("write the trace"), .target = &options.trace_path,
     .traits = IS_PRESENTATION},
    {"--report", "FILE", N_("write the result as JSON"), .target = &options.report_path,
     .traits = IS_PRESENTATION},
    {"--strict", NULL, N_("a warning also gives status 3"), .target = &options.is_strict,
     .traits = IS_PRESENTATION},
    {"--step", "N|end|WORDS",
     N_("open the viewer at this step, or at the first whose English sentence has these words"),
     .target = &options.first_step, .traits = IS_PRESENTATION},
    {"--pane", "NAME", N_("open the viewer with this pane, such as data or windows"),
     .target = &options.first_pane, .traits = IS_PRESENTATION},
    {"--detail", "LEVEL", N_("calls, messages or protocol, which is every step"),
     .target = &options.detail, .traits = IS_PRESENTATION},
    {"--fold-loops", NULL, N_("show only the first iteration of each loop"),
     .target = &options.folds_loops, .traits = IS_PRESENTATION},
    {"--group-ranks", NULL, N_("show only one of the ranks that behave alike"),
     .target = &options.groups_ranks, .traits = IS_PRESENTATION},
    {"--mark", "path|waits",
     N_("mark the critical path, or the waits that the delay at --step causes"),
     .target = &options.marking, .traits = IS_PRESENTATION},
    {"--lang", "en|ja|ru", N_("the language of messages (the locale's)"), .take = set_language,
     .traits = IS_PRESENTATION},
    {"--help -h", NULL, N_("show this text"), .take = show_help, .traits = IS_PRESENTATION},
    {"--version -version -V", NULL, NULL, .take = show_version, .traits = IS_PRESENTATION},

    /* Other launchers' flags. */
    {"--oversubscribe", NULL, NULL, .target = &options.job.may_oversubscribe},
    {"--pernode", NULL, NULL, .take = set_one_per_node},
    {"--map-by", "VALUE", NULL, .take = set_mapping},
    {"--bind-to-none", NULL, NULL, .target = &options.job.is_unbound},
    {"--allow-run-as-root -genvall -envall -q --quiet --bind-to-core", NULL, NULL,
     .traits = IS_PRESENTATION},
    {"--report-bindings --use-hwthread-cpus --display-map --display-allocation --nooversubscribe "
     "--bind-to-socket --bycore --bynode --byslot --bysocket -print-rank-map -print-all-exitcodes "
     "-v --verbose",
     NULL, NULL, .take = ignore, .traits = IS_PRESENTATION},
    {"--rank-by --cpus-per-proc --cpus-per-rank --cpu-set --cpu-list --display --prefix -iface "
     "-binding -membind -bootstrap -launcher -launcher-exec -rmk -genvlist -envlist",
     "VALUE", NULL, .take = ignore, .traits = IS_PRESENTATION},
    {"--mca --gmca --omca --prtemca --pmixmca", "NAME VALUE", NULL, .take = ignore,
     .traits = IS_PRESENTATION | TAKES_PAIR},
    {0},
};

void run_options_print_help(void)
{
    static const struct option commands[] = {
        {"learn", .help = N_("take the course")},
        {"run", "PROGRAM", .help = N_("run an MPI program, and explain what goes wrong")},
        {"view", "PROGRAM|TRACE", .help = N_("step through a run")},
        {"check", "PROGRAM", .help = N_("try the other executions that MPI allows")},
        {"explain", "NAME", .help = N_("tell of an MPI function, or a kind of finding")},
        {"export", "TRACE",
         .help = N_("convert a trace to HTML, SVG, Perfetto, OTF2, CSV or text")},
        {"profile", "PROGRAM|TRACE", .help = N_("say why a program is not faster")},
        {"scale", "PROGRAM", .help = N_("measure the speed-up on more and more ranks")},
        {"model", "COLLECTIVE", .help = N_("compare algorithms on a modelled network")},
        {"calibrate", .help = N_("measure this machine for a platform file")},
        {"grade", "LESSON HAND-INS", .help = N_("try students' solutions of an exercise")},
        {"cc|c++|fortran", .help = N_("compile and link, as mpicc does")},
        {"env", .help = N_("print the line that puts mpicc and mpiexec on PATH")},
        {"doctor", .help = N_("say what this installation can do")},
        {0},
    };
    puts(_("Usage: mpisim COMMAND [OPTIONS] [PROGRAM [ARGS] [: -n N PROGRAM [ARGS]]...]\n"));
    options_print(commands);
    puts(_(
        "\nPROGRAM is a C, C++, Fortran or Python source file, or an executable. These "
        "are\nthe options of run, view, check, profile and scale; others have their own help.\n"));
    options_print(table);
    printf("\n%s\n  mpisim view -n 2 sendrecv05.c\n  mpisim check --ranks 1,2,3,4,7 program.c\n  "
           "mpisim run -n "
           "64 --platform k --algorithm allreduce=trinaryx3 program.c\n  mpisim scale --ranks "
           "1,2,4,8 program.c\n",
           _("Examples:"));
}

/* Returns the words that follow it. */
static char **take_option(char **words)
{
    char **rest = words;
    struct given given = option_read(table, &rest, true);
    unsigned traits = given.option->traits;
    bool is_checks = (traits & IS_CHECKS) == IS_CHECKS,
         is_scales = (traits & IS_SCALES) == IS_SCALES;
    if ((is_checks || is_scales) && !(is_checks && options.purpose == FOR_CHECK) &&
        !(is_scales && options.purpose == FOR_SCALE))
        refuse(is_checks && is_scales
                   ? phrase("%s is for check and scale", given.name)
                   : phrase("%s is for %s", given.name, is_checks ? "check" : "scale"));
    option_take(given);
    for (; !(traits & IS_PRESENTATION) && words < rest; words++)
        g_ptr_array_add(options.repeat, *words);
    return rest;
}

static char **read_program(char **words)
{
    program = (struct program){0};
    while (*words && **words == '-' && strcmp(*words, "--") != 0)
        words = take_option(words);
    words += g_strcmp0(*words, "--") == 0;
    if (options.job.programs->len == 0)
        options.first_program_word = options.repeat->len;
    size_t count = 0;
    for (; words[count] && strcmp(words[count], ":") != 0; count++)
        g_ptr_array_add(options.repeat, words[count]);
    if (count == 0)
        refuse(phrase("name the program to run: a source file or an executable"));
    program.arguments = g_new0(char *, count + 1);
    memcpy(program.arguments, words, count * sizeof *words);
    /* A -wdir holds from its own program on. */
    program.folder = g_strdup(options.job.working_folder);
    if (program.folder && !g_file_test(program.folder, G_FILE_TEST_IS_DIR))
        refuse(phrase("-wdir: there is no folder %s", program.folder));
    g_array_append_val(options.job.programs, program);
    return words + count;
}

struct run_options *run_options_parse(char **words, enum purpose purpose)
{
    options = (struct run_options){purpose,
                                   {default_job_settings, g_array_new(false, false, sizeof program),
                                    words_new(), .debugged_rank = -1},
                                   .repeat = g_ptr_array_new()};
    for (words = read_program(words); *words; words = read_program(words + 1))
        g_ptr_array_add(options.repeat, *words);
    if (purpose == FOR_CHECK)
        control(&options.job.settings);
    if (purpose == FOR_SCALE && !options.rank_counts)
        set_rank_counts((struct given){.name = "--ranks", .value = "1,2,4,8"});
    run_options_complete(&options);
    return &options;
}
