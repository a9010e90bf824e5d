#include "launcher/build/python.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "job/python_records.h"
#include "launcher/build/linkage.h"

#define SYSTEM_PYTHON "/usr/bin/python3"

/* As in probe.py. */
enum { STATUS_SYNTAX_ERROR = 3, STATUS_TOO_OLD = 4 };

struct interpreter {
    const char *path;   /* its own, and not that of a script which starts it */
    const char *module; /* mpi4py.MPI, or NULL */
    bool has_syntax_error;
};

bool is_python_source(const char *path)
{
    return g_str_has_suffix(path, ".py");
}

static bool is_interpreter(const char *path)
{
    return g_regex_match_simple("^python[0-9.]*t?$", basename(path), G_REGEX_RAW, 0);
}

/* The interpreter that an executable script names in its first line, or NULL. */
static char *interpreter_named_in(const char *path)
{
    char line[PATH_MAX] = "";
    FILE *file = access(path, X_OK) == 0 && g_file_test(path, G_FILE_TEST_IS_REGULAR)
                     ? fopen(path, "re")
                     : NULL;
    if (!file)
        return NULL;
    bool is_script = fgets(line, sizeof line, file) && g_str_has_prefix(line, "#!");
    fclose(file);
    g_auto(GStrv) words = g_strsplit_set(is_script ? line + strlen("#!") : "", " \t\r\n", 0);
    for (char **word = words; *word; word++)
        if (is_interpreter(*word))
            return g_strdup(*word);
    return NULL;
}

bool python_is_meant(const char *path)
{
    g_autofree char *named = interpreter_named_in(path);
    return is_python_source(path) || is_interpreter(path) || named;
}

static struct interpreter probe(const char *command, const char *script, struct phrase *problem)
{
    const char *words[] = {command, installed("lib/mpisim/probe.py"), script, NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *output = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                      &status, &error))
        fail(problem, phrase("cannot run %s; install Python, or name an interpreter in "
                             "MPISIM_PYTHON",
                             command));
    else if (WEXITSTATUS(status) == STATUS_SYNTAX_ERROR)
        fail(problem, phrase("%s has a syntax error; Python's message is above", script));
    else if (WEXITSTATUS(status) == STATUS_TOO_OLD)
        fail(problem, phrase("%s is too old: mpisim needs Python 3.9 or later", command));
    else if (status != 0 || !strchr(output, '\n'))
        fail(problem, phrase("%s does not work as a Python interpreter", command));
    if (failed(problem))
        return (struct interpreter){.has_syntax_error = WEXITSTATUS(status) == STATUS_SYNTAX_ERROR};
    g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
    guint count = g_strv_length(lines);
    /* A site's own start-up code may have printed something before. */
    const char *path = lines[count < 3 ? 0 : count - 3], *module = lines[count - 2];
    return (struct interpreter){g_intern_string(path), *module ? g_intern_string(module) : NULL,
                                false};
}

static bool is_in_environment(void)
{
    return g_getenv("VIRTUAL_ENV") || g_getenv("CONDA_PREFIX");
}

static bool lacks_mpi4py(const char *path, struct phrase *problem)
{
    g_autofree char *quoted = g_shell_quote(path);
    g_autofree char *command =
        g_str_has_prefix(path, "/usr/bin/")
            ? g_strdup("sudo apt install python3-mpi4py python3-numpy")
        : g_getenv("CONDA_PREFIX") && g_str_has_prefix(path, g_getenv("CONDA_PREFIX"))
            ? g_strdup("conda install -c conda-forge mpi4py numpy")
            : g_strdup_printf("%s -m pip install mpi4py numpy", strchr(path, ' ') ? quoted : path);
    return fail(problem, phrase("%s has no mpi4py. Name another interpreter in MPISIM_PYTHON, or "
                                "install it: %s",
                                path, command));
}

/* A package from apt is for the system's interpreter, even if another comes first on PATH. */
static struct interpreter usual_interpreter(const char *named, const char *script,
                                            struct phrase *problem)
{
    const char *chosen = g_getenv("MPISIM_PYTHON");
    if (chosen && *chosen)
        return probe(chosen, script, problem);
    struct interpreter first = probe(named ? named : "python3", script, problem);
    if (failed(problem) || first.module || is_in_environment() || (named && strchr(named, '/')) ||
        access(SYSTEM_PYTHON, X_OK) != 0 || g_strcmp0(first.path, SYSTEM_PYTHON) == 0)
        return first;
    struct interpreter system = probe(SYSTEM_PYTHON, script, problem);
    return system.module ? system : first;
}

const char *python_find(struct phrase *problem)
{
    struct interpreter found = usual_interpreter(NULL, NULL, problem);
    return failed(problem) || (!found.module && !lacks_mpi4py(found.path, problem)) ? NULL
                                                                                    : found.path;
}

struct python_installation python_locate(struct phrase *problem)
{
    const char *path = python_find(problem);
    const char *words[] = {path, installed("lib/mpisim/probe.py"), "--places", NULL};
    g_autofree char *output = NULL;
    if (!path)
        return (struct python_installation){0};
    g_spawn_sync(NULL, (char **)words, NULL, 0, NULL, NULL, &output, NULL, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(output ? output : "", "\n", 0);
    guint count = g_strv_length(lines);
    if (count >= 3)
        return (struct python_installation){path, g_intern_string(lines[count - 3]),
                                            g_intern_string(lines[count - 2])};
    fail(problem, phrase("%s does not work as a Python interpreter", path));
    return (struct python_installation){0};
}

/* The script's place in a command such as "python3 -u -m mpi4py heat.py 100", or 0. */
static int place_of_script(char **words)
{
    bool is_after_mpi4py = false;
    for (int i = 1; words[i]; i++) {
        if (*words[i] != '-')
            return i;
        bool names_module = g_str_has_prefix(words[i], "-m");
        const char *module = !names_module ? NULL : words[i][2] ? words[i] + 2 : words[++i];
        if (names_module
                ? is_after_mpi4py || !module ||
                      !g_regex_match_simple("^mpi4py(\\.run|\\.futures)?$", module, 0, 0)
                : g_regex_match_simple("^-([a-zA-Z]*[cm]|c.*)?$", words[i], G_REGEX_RAW, 0) &&
                      strcmp(words[i], "-rc") != 0)
            return 0;
        is_after_mpi4py |= names_module;
        if (!names_module && words[i + 1] &&
            g_regex_match_simple("^-([WXp]|-?rc|-profile)$", words[i], G_REGEX_RAW, 0))
            i++;
    }
    return 0;
}

static bool file_mentions_mpi4py(const char *path)
{
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) && strstr(text, "mpi4py");
}

/* Or one of the modules beside it that it imports does. */
static bool script_mentions_mpi4py(const char *script)
{
    g_autofree char *text = NULL, *folder = g_path_get_dirname(script);
    if (!g_file_get_contents(script, &text, NULL, NULL))
        return false;
    g_auto(GStrv) parts =
        g_regex_split_simple("\\b(?:from|import) +([\\w.]+)", text, G_REGEX_RAW, 0);
    for (guint i = 1; i < g_strv_length(parts); i += 2) {
        g_autofree char *path =
            g_strdup_printf("%s/%s.py", folder, g_strdelimit(parts[i], ".", '/'));
        if (file_mentions_mpi4py(path))
            return true;
    }
    return strstr(text, "mpi4py");
}

static bool mentions_mpi4py(char **words, const char *script)
{
    g_autofree char *command = g_strjoinv(" ", words + 1);
    return strstr(command, "mpi4py") || (script && script_mentions_mpi4py(script));
}

static void begin_command_with(struct program *program, const char *interpreter, const char *script)
{
    GPtrArray *command = words_new();
    words_add(command, "%s", interpreter);
    if (script)
        words_add(command, "%s%s", *script == '-' ? "./" : "", script);
    for (char **word = program->arguments + 1; *word; word++)
        words_add(command, "%s", *word);
    g_ptr_array_add(command, NULL);
    /* The words of a command line are not the program's to free. */
    g_free(program->arguments);
    program->arguments = (char **)g_ptr_array_free(command, false);
    g_free(program->executable);
    program->executable = g_strdup(interpreter);
}

/* As this process can open it. The caller frees it. */
static char *script_of(const struct program *program, const char *path, bool is_command)
{
    int place = is_command ? place_of_script(program->arguments) : 0;
    if (!is_command)
        return program->folder ? g_canonicalize_filename(path, NULL) : g_strdup(path);
    if (!place)
        return NULL;
    const char *script = program->arguments[place];
    return program->folder && !g_path_is_absolute(script)
               ? g_build_filename(program->folder, script, NULL)
               : g_strdup(script);
}

bool python_prepare(struct program *program, const char *path, const struct build_request *request,
                    struct phrase *problem)
{
    bool is_command = is_interpreter(path);
    g_autofree char *named = is_command ? NULL : interpreter_named_in(path),
                    *script = script_of(program, path, is_command);
    if (script && is_python_source(script) && access(script, R_OK) != 0)
        return fail(problem, phrase("cannot open %s: %s", script, strerror(errno)));
    /* Python also runs a folder or an archive. */
    const char *compiled = script && (!is_command || is_python_source(script)) ? script : NULL;
    struct phrase trouble = {""};
    struct interpreter found =
        is_command ? probe(path, compiled, &trouble) : usual_interpreter(named, compiled, &trouble);
    /* mpiexec also starts programs that have nothing to do with MPI. */
    if (!found.module && (is_command || named) && !mentions_mpi4py(program->arguments, script) &&
        !found.has_syntax_error)
        return true;
    /* A bare python3 asks for no particular one. */
    if (!failed(&trouble) && !found.module && is_command && !strchr(program->arguments[0], '/'))
        found = usual_interpreter(program->arguments[0], compiled, &trouble);
    if (failed(&trouble) || !found.module)
        return failed(&trouble) ? fail(problem, trouble) : lacks_mpi4py(found.path, problem);

    begin_command_with(program, found.path, is_command ? NULL : script);
    program->python =
        (struct python_program){found.module, g_intern_string(script), !request->is_real,
                                request->is_instrumented, request->samples_lines};
    if (!linkage_inspect(program, found.module, problem))
        return false;
    /* The library must be there from the start, to make the clocks virtual. */
    program->needs_preloading = program->is_linked_with_us = true;
    return true;
}

char **python_environment(char **environment, const struct python_program *program)
{
    static const char *const repeating[][2] = {{"PYTHONHASHSEED", "0"},
                                               {"OPENBLAS_NUM_THREADS", "1"},
                                               {"MKL_NUM_THREADS", "1"},
                                               {"OMP_NUM_THREADS", "1"}};
    if (!program->module)
        return environment;
    for (size_t i = 0; program->is_simulated && i < G_N_ELEMENTS(repeating); i++)
        environment = g_environ_setenv(environment, repeating[i][0], repeating[i][1], false);
    /* A wheel with a module for each MPI must take the one that was inspected. */
    g_auto(GStrv) parts = g_strsplit(basename(program->module), ".", 0);
    if (g_strv_length(parts) > 3)
        environment = g_environ_setenv(environment, "MPI4PY_MPIABI", parts[1], true);
    g_autofree char *words =
        g_strdup_printf("%d,%d,%d,%s", program->is_simulated, program->is_checked,
                        program->samples_lines, program->module);
    return g_environ_setenv(environment, PYTHON_VARIABLE, words, true);
}
