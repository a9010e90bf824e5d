/* The options of `run` and `view`. They end at the program's name; the rest is the program's. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "model/units.h"

enum { MOST_REAL_RANKS = 1 << SOURCE_BITS };
/* Smaller than the usual one, because a check spends it in many executions. */
enum { STEERED_POLL_BUDGET = 5000000 };

const char *const launcher_names[LAUNCHER_COUNT] = {"auto", "local", "srun", "mpirun", "prterun"};

enum key {
    RANKS,
    REAL,
    EAGER_LIMIT,
    SYSTEM_BUFFER,
    SEED,
    SEND_MODE,
    REPLAY,
    PICK,
    ALGORITHM,
    COMPUTE,
    POLL_BUDGET,
    CFLAGS,
    EXPORT,
    TIMEOUT,
    MAXTIME,
    HOSTFILE,
    LAUNCHER,
    LAUNCHER_FLAGS,
    BIND_TO,
    /* The rest do not change what happens in the run. */
    TAG_OUTPUT,
    BUDGET,
    MAX_EXECUTIONS,
    TRACE,
    REPORT,
    STRICT,
    STEP,
    PANE,
    LANGUAGE,
    HELP,
    KEY_COUNT
};

static const struct option {
    const char *name, *other_name, *value, *help;
} table[KEY_COUNT] = {
    [RANKS] = {"-n", "-np", "N", N_("the number of ranks (2)")},
    [REAL] = {"--real", NULL, NULL, N_("real processes over UCX, not the simulator")},
    [EAGER_LIMIT] =
        {"--eager-limit", NULL, "SIZE",
         N_("the largest standard send that is buffered; 0 for none, inf for all (16K)")},
    [SYSTEM_BUFFER] = {"--system-buffer", NULL, "SIZE",
                       N_("each simulated rank's room for unexpected messages (64M)")},
    [SEED] = {"--seed", NULL, "N", N_("another legal, repeatable order of events (0)")},
    [SEND_MODE] = {"--send-mode", NULL, "MODE",
                   N_("treat standard sends as synchronous, buffered or ready")},
    [REPLAY] = {"--replay", NULL, "TOKEN", N_("the execution that check reported")},
    [PICK] = {"--pick", NULL, "TOKEN", N_("the other match that the viewer's o key picked")},
    [ALGORITHM] = {"--algorithm", NULL, "OP=NAME",
                   N_("a collective's algorithm, as in allreduce=ring")},
    [COMPUTE] = {"--compute", NULL, "CLOCK",
                 N_("what computing costs in virtual time: counted, measured or free (counted)")},
    [POLL_BUDGET] =
        {"--poll-budget", NULL, "N",
         N_("fruitless polls before a loop is called endless (20000000; in check, 5000000)")},
    [CFLAGS] = {"--cflags", NULL, "FLAGS", N_("more flags for compiling a source file")},
    [EXPORT] = {"-x", NULL, "NAME[=VALUE]", N_("an environment variable for the ranks")},
    [TIMEOUT] = {"--timeout", NULL, "SECONDS",
                 N_("stop at this wall-clock time, and say where each rank is")},
    [MAXTIME] = {"-maxtime", NULL, "MINUTES", N_("the same in minutes")},
    [HOSTFILE] = {"--hostfile", "-machinefile", "FILE", N_("the hosts of a real run")},
    [LAUNCHER] = {"--launcher", NULL, "NAME",
                  N_("what starts a real run: auto, local, srun, mpirun or prterun (auto)")},
    [LAUNCHER_FLAGS] = {"--launcher-flags", NULL, "FLAGS",
                        N_("more flags for srun, mpirun or prterun")},
    [BIND_TO] = {"--bind-to", NULL, "core|none",
                 N_("give each real rank cores of its own, if there are enough (core)")},
    [TAG_OUTPUT] = {"--tag-output", NULL, NULL, N_("begin each line of output with its rank")},
    [BUDGET] = {"--budget", NULL, "SECONDS", N_("how long check searches (at most 10)")},
    [MAX_EXECUTIONS] = {"--max-executions", NULL, "N", N_("how many executions check tries")},
    [TRACE] = {"--trace", NULL, "FILE", N_("write the trace")},
    [REPORT] = {"--report", NULL, "FILE", N_("write the result as JSON")},
    [STRICT] = {"--strict", NULL, NULL, N_("a warning also gives status 3")},
    [STEP] = {"--step", NULL, "N|end|WORDS",
              N_("open the viewer at this step, or at the first whose English sentence has these "
                 "words")},
    [PANE] = {"--pane", NULL, "NAME",
              N_("open the viewer with this pane, such as data or windows")},
    [LANGUAGE] = {"--lang", NULL, "en|ja|ru", N_("the language of messages (the locale's)")},
    [HELP] = {"--help", "-h", NULL, N_("show this text")},
};

void options_print_help(void)
{
    fputs(_("Usage: mpisim run [OPTIONS] PROGRAM [ARGS] [: -n N PROGRAM [ARGS]]...\n"
            "       mpisim view [OPTIONS] PROGRAM [ARGS]\n"
            "       mpisim view TRACE\n"
            "       mpisim check [OPTIONS] PROGRAM [ARGS]\n"
            "       mpisim export --format FORMAT -o OUT TRACE\n"
            "       mpisim explain KIND\n"
            "       mpisim cc|c++ [-show] COMPILER-ARGUMENTS\n\n"
            "run runs an MPI program and explains what goes wrong; view also lets you step\n"
            "through it; check tries the other executions that MPI allows; explain tells more\n"
            "of a kind of finding. PROGRAM is a C or C++ source file, or was built by\n"
            "mpisim cc.\n\n"),
          stdout);
    for (const struct option *option = table; option < table + KEY_COUNT; option++)
        flag_print_help(option->name, option->value, option->help);
    fputs(_("\nExample: mpisim view -n 2 examples/jp/sendrecv05.c\n"), stdout);
}

void append_words(GPtrArray *command, const char *option, const char *text)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) error = NULL;
    if (text && !g_shell_parse_argv(text, NULL, &words, &error) &&
        error->code != G_SHELL_ERROR_EMPTY_STRING)
        refuse(phrase("cannot read %s: %s", option, error->message));
    for (char **word = words; word && *word; word++)
        g_ptr_array_add(command, g_strdup(*word));
}

static void add_export(struct options *options, const char *text)
{
    if (*text == '=' || !*text)
        refuse(phrase("-x takes NAME=value or NAME, not '%s'", text));
    if (!strchr(text, '=') && !g_getenv(text))
        refuse(phrase("-x %s: that variable is not set", text));
    g_ptr_array_add(options->exports, strchr(text, '=')
                                          ? g_strdup(text)
                                          : g_strconcat(text, "=", g_getenv(text), NULL));
}

static void add_algorithms(struct options *options, const char *text)
{
    struct phrase problem;
    if (!algorithm_choice_parse(&options->settings.algorithms, text, &problem))
        refuse(problem);
    g_autofree char *all = g_strjoin(",", text, options->algorithms, NULL);
    options->algorithms = g_intern_string(all);
}

static void steer(struct options *options, const char *token)
{
    struct algorithm_choice direct = {0};
    struct phrase problem;
    options->course = options->course ? options->course : g_new0(struct course, 1);
    options->settings.is_steered = true;
    if (options->settings.poll_budget == default_job_settings.poll_budget)
        options->settings.poll_budget = STEERED_POLL_BUDGET;
    if (!route_from_token(&options->course->route, token))
        refuse(phrase("--replay takes a token that mpisim check gave, not '%s'", token));
    /* In a tree, a rank would wait for another whose data it does not need. */
    algorithm_choice_parse(&direct, "bcast=linear,reduce=linear", &problem);
    for (int i = 0; i < COLLECTIVE_COUNT; i++)
        if (!options->settings.algorithms.of[i])
            options->settings.algorithms.of[i] = direct.of[i];
}

/* The options that the ranks need not know. */
static void apply_to_launcher(struct options *options, enum key key, const char *name,
                              const char *value)
{
    switch (key) {
    case HOSTFILE:
        options->host_file = value;
        break;
    case LAUNCHER:
        options->launcher = one_of(name, value, launcher_names, LAUNCHER_COUNT);
        break;
    case LAUNCHER_FLAGS:
        options->launcher_flags = value;
        break;
    case BIND_TO:
        options->is_unbound = one_of(name, value, (const char *[]){"core", "none"}, 2);
        break;
    case TAG_OUTPUT:
        options->tags_output = true;
        break;
    case TRACE:
        options->trace_path = value;
        break;
    case REPORT:
        options->report_path = value;
        break;
    case STRICT:
        options->is_strict = true;
        break;
    case STEP:
        options->first_step = value;
        break;
    case PANE:
        options->first_pane = value;
        break;
    case LANGUAGE:
        language_choose(value);
        break;
    default:
        options_print_help();
        exit(0);
    }
}

static void apply(struct options *options, struct program *program, enum key key, const char *name,
                  const char *value)
{
    struct job_settings *settings = &options->settings;
    switch (key) {
    case RANKS:
        program->ranks = (int)whole_number(name, value, 1, MOST_REAL_RANKS);
        break;
    case REAL:
        settings->real = true;
        break;
    case EAGER_LIMIT:
        settings->eager_limit = size_in_bytes(name, value);
        break;
    case SYSTEM_BUFFER:
        settings->system_buffer = size_in_bytes(name, value);
        break;
    case SEED:
        settings->seed = whole_number(name, value, 0, INT64_MAX);
        break;
    case SEND_MODE:
        settings->standard_mode = one_of(
            name, value, (const char *[]){"standard", "synchronous", "buffered", "ready"}, 4);
        break;
    case PICK:
        if (!picks_parse(&settings->picks, value))
            refuse(
                phrase("--pick takes tokens that the viewer gave, for up to %d messages, not '%s'",
                       MOST_PICKS, value));
        break;
    case REPLAY:
        steer(options, value);
        break;
    case BUDGET:
        options->budget = positive_number(name, value);
        break;
    case MAX_EXECUTIONS:
        options->most_executions = whole_number(name, value, 1, INT32_MAX);
        break;
    case ALGORITHM:
        add_algorithms(options, value);
        break;
    case COMPUTE:
        settings->compute = one_of(name, value, (const char *[]){"counted", "measured", "free"}, 3);
        break;
    case POLL_BUDGET:
        settings->poll_budget = whole_number(name, value, 1, INT64_MAX);
        break;
    case CFLAGS:
        options->compiler_flags = value;
        break;
    case EXPORT:
        add_export(options, value);
        break;
    case TIMEOUT:
        options->time_limit = positive_number(name, value);
        break;
    case MAXTIME:
        options->time_limit = 60 * positive_number(name, value);
        break;
    default:
        apply_to_launcher(options, key, name, value);
    }
}

static enum key key_named(const char *name)
{
    const char *names[2 * KEY_COUNT + 1] = {0}, **next = names;
    for (enum key key = 0; key < KEY_COUNT; key++) {
        if (strcmp(name, table[key].name) == 0 || g_strcmp0(name, table[key].other_name) == 0)
            return key;
        *next++ = table[key].name;
        if (table[key].other_name)
            *next++ = table[key].other_name;
    }
    refuse_unknown(phrase("unknown option '%s'", name), name, names);
}

/* Returns the words that follow the option. */
static char **read_option(struct options *options, struct program *program, char **words)
{
    g_autofree char *name = g_strndup(*words, strcspn(*words, "="));
    enum key key = key_named(name);
    const char *joined = strchr(*words, '=');
    if (joined && !table[key].value)
        refuse(phrase("%s takes no value", name));
    char **rest = words + (table[key].value && !joined ? 2 : 1);
    if (!rest[-1])
        refuse(phrase("%s needs a value: %s %s", name, name, table[key].value));
    apply(options, program, key, name, joined ? joined + 1 : rest[-1]);
    for (; key < TAG_OUTPUT && words < rest; words++)
        g_ptr_array_add(options->repeat, *words);
    return rest;
}

static char **read_program(struct options *options, char **words)
{
    struct program program = {.ranks = default_job_settings.size};
    while (*words && **words == '-' && strcmp(*words, "--") != 0)
        words = read_option(options, &program, words);
    words += g_strcmp0(*words, "--") == 0;
    if (options->programs->len == 0)
        options->first_program_word = options->repeat->len;
    size_t count = 0;
    for (; words[count] && strcmp(words[count], ":") != 0; count++)
        g_ptr_array_add(options->repeat, words[count]);
    if (count == 0)
        refuse(phrase("name the program to run: a source file or an executable"));
    program.arguments = g_new0(char *, count + 1);
    memcpy(program.arguments, words, count * sizeof *words);
    g_array_append_val(options->programs, program);
    return words + count;
}

static void check_together(const struct options *options)
{
    const struct job_settings *settings = &options->settings;
    if (settings->is_steered && settings->real)
        refuse(phrase("check and --replay are for the simulator: leave out --real"));
    if (settings->is_steered && settings->picks.count > 0)
        refuse(phrase("a replay token fixes every match, so no other can be picked"));
    if (settings->real && (settings->standard_mode || settings->picks.count > 0))
        refuse(phrase("--send-mode and --pick are for the simulator: leave out --real"));
    if (settings->is_steered && settings->size > MOST_STEERED_RANKS)
        refuse(phrase("%d ranks are too many to check: the limit is %d", settings->size,
                      MOST_STEERED_RANKS));
    if (settings->size > (settings->real ? MOST_REAL_RANKS : MOST_LOCAL_PROCESSES))
        refuse(phrase("%d ranks are too many: the limit is %d", settings->size,
                      settings->real ? MOST_REAL_RANKS : MOST_LOCAL_PROCESSES));
    if (!settings->real && (options->host_file || options->launcher || options->launcher_flags))
        refuse(phrase("--hostfile and --launcher are for real runs: add --real"));
    if (settings->real &&
        (settings->seed || settings->system_buffer != default_job_settings.system_buffer))
        refuse(phrase("--seed and --system-buffer are for the simulator: leave out --real"));
}

void options_parse(struct options *options, char **words, bool is_check)
{
    *options =
        (struct options){default_job_settings, g_array_new(false, false, sizeof(struct program)),
                         g_ptr_array_new_with_free_func(g_free), .repeat = g_ptr_array_new()};
    for (words = read_program(options, words); *words; words = read_program(options, words + 1))
        g_ptr_array_add(options->repeat, *words);
    options->settings.size = 0;
    for (guint i = 0; i < options->programs->len && options->settings.size <= MOST_REAL_RANKS; i++)
        options->settings.size += program_at(options, i)->ranks;
    options->settings.traced = options->trace_path != NULL;
    options->settings.output_is_piped = options->tags_output || options->settings.real;
    if (is_check && options->course)
        refuse(phrase("--replay is for run and view"));
    if (!is_check && (options->budget > 0 || options->most_executions))
        refuse(phrase("--budget and --max-executions are for check"));
    if (is_check)
        steer(options, "r");
    check_together(options);
}

void options_clear(struct options *options)
{
    for (guint i = 0; i < options->programs->len; i++) {
        g_free(program_at(options, i)->arguments);
        g_free(program_at(options, i)->executable);
    }
    g_array_unref(options->programs);
    g_ptr_array_unref(options->exports);
    g_ptr_array_unref(options->repeat);
    g_free(options->course);
}

char *shell_line(const GPtrArray *words)
{
    GString *line = g_string_new("");
    for (guint i = 0; i < words->len; i++) {
        const char *word = words->pdata[i];
        g_autofree char *quoted = g_shell_quote(word);
        bool is_plain =
            *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=_")];
        g_string_append_printf(line, "%s%s", i ? " " : "", is_plain ? word : quoted);
    }
    return g_string_free(line, false);
}
