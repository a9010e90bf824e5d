/* `mpisim view`: shows a trace, or runs a program for one, and again when the student asks. */
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/run.h"
#include "cli/commands/view.h"
#include "launcher/build/python.h"
#include "tracer/file/trace_file.h"
#include "visualizer/visualizer.h"

struct repeater {
    struct rerunner rerunner;
    const struct run_options *options;
    off_t input_start;
};

struct trace *trace_open(const char *path)
{
    struct phrase problem;
    struct trace *trace = trace_read(path, &problem);
    if (!trace)
        refuse(phrase("cannot open the trace %s: %s", path, problem.text));
    if (trace->is_cut_off)
        say(phrase("the trace %s is cut off; it opens as far as step %d", path,
                   (int)trace->events.count));
    return trace;
}

static void redirect_errors(void *file)
{
    dup2(GPOINTER_TO_INT(file), STDERR_FILENO);
}

/* Returns its exit status, or -1. */
static int run_in_terminal(GPtrArray *command, int errors)
{
    g_autoptr(GError) error = NULL;
    int status;
    g_ptr_array_add(command, NULL);
    if (g_spawn_sync(NULL, (char **)command->pdata, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN, redirect_errors,
                     GINT_TO_POINTER(errors), NULL, NULL, &status, &error))
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    say(phrase("%s", error->message));
    return -1;
}

static void repeat_errors(int file)
{
    char bytes[BUFSIZ];
    lseek(file, 0, SEEK_SET);
    for (ssize_t count; (count = read(file, bytes, sizeof bytes)) > 0;)
        fwrite(bytes, 1, (size_t)count, stderr);
}

static struct trace *run_again(struct rerunner *rerunner, const GPtrArray *changes)
{
    const struct repeater *self = (struct repeater *)rerunner;
    const GPtrArray *words = self->options->repeat;
    int file = memfd_create("trace", MFD_CLOEXEC);
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    const char *const start[] = {installed("bin/mpisim"), "run",     "--lang",
                                 language_in_use(),       "--trace", path};
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(start); i++)
        g_ptr_array_add(command, (char *)start[i]);
    for (guint i = 0; i < words->len; i++) {
        if (i == self->options->first_program_word)
            g_ptr_array_extend(command, (GPtrArray *)changes, NULL, NULL);
        g_ptr_array_add(command, words->pdata[i]);
    }
    lseek(STDIN_FILENO, self->input_start, SEEK_SET);
    /* Its report names a trace that will be gone, and the viewer is about to show the same. */
    int errors = memfd_create("errors", MFD_CLOEXEC), status = run_in_terminal(command, errors);
    struct trace *trace = trace_read(path, &(struct phrase){""});
    if (trace)
        trace->status = status;
    else
        repeat_errors(errors);
    close(errors);
    close(file);
    return trace;
}

bool edit_file(const char *path, int line)
{
    static const char *const takes_line[] = {"editor", "vi",    "vim",   "nvim",
                                             "nano",   "emacs", "micro", NULL};
    const char *visual = g_getenv("VISUAL"), *editor = g_getenv("EDITOR");
    editor = visual && *visual ? visual : editor && *editor ? editor : "editor";
    /* The variable is a shell command, but the file's name stays a word. */
    g_autofree char *name = g_path_get_basename(editor),
                    *whole = g_canonicalize_filename(path, NULL);
    g_autoptr(GPtrArray) command = words_new();
    words_append(command, "sh -c");
    words_add(command, "%s \"$@\" </dev/tty", editor);
    words_append(command, "sh");
    if (g_strv_contains(takes_line, name))
        words_add(command, "+%d", line);
    words_add(command, "%s", whole);
    if (run_in_terminal(command, STDERR_FILENO) == 0)
        return true;
    say(phrase("the editor '%s' failed; set EDITOR to the one that you use", editor));
    return false;
}

static bool edit_source(struct rerunner *rerunner, const char *source, int line)
{
    const struct run_options *options = ((struct repeater *)rerunner)->options;
    const char *path = NULL;
    for (guint i = 0; i < options->job.programs->len; i++) {
        const char *program = program_name(program_at(&options->job, i));
        bool is_source = is_program_source(program);
        g_autofree char *name = g_path_get_basename(program);
        for (char **other = program_at(&options->job, i)->sources; other && *other; other++)
            if (strcmp(basename(*other), source) == 0)
                return edit_file(*other, line);
        if (is_source && strcmp(name, source) == 0)
            return edit_file(program, line);
        path = path || !is_source ? path : program;
    }
    if (!path)
        say(phrase("give mpisim view the source file, and it can be edited here"));
    return path && edit_file(path, 1);
}

struct folding folding_named(const char *detail, bool loops, bool ranks, const char *marking)
{
    return (struct folding){
        detail, detail ? one_of("--detail", detail, detail_names, DETAIL_COUNT) : 0, loops, ranks,
        marking ? one_of("--mark", marking, marking_names, MARKING_COUNT) : MARKING_NONE};
}

static void show(struct trace **trace, struct viewer_start start)
{
    if (!isatty(STDOUT_FILENO) || !viewer_run(trace, start))
        timeline_print(stdout, *trace, start.folding);
    fflush(stdout);
    findings_print(stderr, *trace, NULL);
}

/* Anything else that is a file, and no program, is taken for a trace so as to say what is wrong. */
bool options_name_trace(const struct run_options *options)
{
    const char *path = program_at(&options->job, 0)->arguments[0];
    return options->repeat->len == 1 &&
           (trace_file_is_trace(path) ||
            (!is_program_source(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
             access(path, X_OK) != 0));
}

size_t pane_named(const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    while (pane_name(names->len))
        g_ptr_array_add(names, (char *)pane_name(names->len));
    return (size_t)one_of("--pane", name, (const char *const *)names->pdata, (int)names->len);
}

int command_view(char **words)
{
    struct run_options *options = run_options_parse(words, FOR_RUN);
    if (options->first_pane)
        pane_named(options->first_pane);
    struct viewer_start start = {NULL, options->first_step, options->first_pane,
                                 folding_named(options->detail, options->folds_loops,
                                               options->groups_ranks, options->marking),
                                 options->job.replay};
    if (options_name_trace(options)) {
        if (options->trace_path || options->report_path)
            refuse(phrase("--trace and --report are for a program, and %s is a trace",
                          program_at(&options->job, 0)->arguments[0]));
        struct trace *trace = trace_open(program_at(&options->job, 0)->arguments[0]);
        show(&trace, start);
        trace_free(trace);
        return 0;
    }
    if (isatty(STDOUT_FILENO))
        keep_piped_input();
    struct repeater repeater = {
        {run_again, edit_source}, options, lseek(STDIN_FILENO, 0, SEEK_CUR)};
    options->job.settings.traced = true;
    struct outcome outcome = execute(options);
    /* Saved first, so that closing the terminal on the viewer loses nothing. */
    outcome_save_requested(options, &outcome);
    outcome.trace->status = outcome.status;
    start.rerunner = &repeater.rerunner;
    show(&outcome.trace, start);
    outcome.status = outcome.trace->status;
    return conclude(options, outcome);
}
