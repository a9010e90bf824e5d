/* Compiling against the library: `mpisim cc`, and source files given to `run` and `view`. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

enum language language_of(const char *path)
{
    static const char *const cxx_endings[] = {".cc", ".cpp", ".cxx", ".c++", ".C", NULL};
    const char *ending = strrchr(path, '.');
    if (ending && strcmp(ending, ".c") == 0)
        return LANGUAGE_C;
    return ending && g_strv_contains(cxx_endings, ending) ? LANGUAGE_CXX : LANGUAGE_NONE;
}

static void add(GPtrArray *command, const char *start, const char *rest)
{
    g_ptr_array_add(command, g_strconcat(start, rest, NULL));
}

static bool is_clang(const char *compiler)
{
    g_autofree char *path = g_find_program_in_path(compiler),
                    *real = path ? realpath(path, NULL) : NULL;
    return strstr(real ? real : compiler, "clang");
}

static GPtrArray *begin_command(enum language language)
{
    const char *variable = language == LANGUAGE_C ? "MPISIM_CC" : "MPISIM_CXX";
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    append_words(command, variable, g_getenv(variable));
    if (command->len == 0)
        add(command, language == LANGUAGE_C ? "cc" : "c++", "");
    /* Merged calls and tail calls would make a finding name the wrong line. For clang, mpi.h
     * forbids the merging. */
    append_words(command, "", "-g -fno-optimize-sibling-calls " BUILD_SANITIZERS);
    if (!is_clang(command->pdata[0]))
        append_words(command, "", "-fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf");
    add(command, "-I", installed("include/mpisim"));
    return command;
}

/* RUNPATH, unlike RPATH, lets LD_LIBRARY_PATH put a cluster's own MPI in our place. */
static void add_library(GPtrArray *command)
{
    add(command, "-L", installed("lib/mpisim"));
    append_words(
        command, "",
        "-lmpe -Wl,--push-state,--no-as-needed -lmpi_abi -Wl,--pop-state,--enable-new-dtags "
        "-Xlinker -rpath -Xlinker");
    add(command, installed("lib/mpisim"), "");
}

static _Noreturn void refuse_missing_compiler(const char *compiler, const char *cause)
{
    refuse(phrase("cannot run the compiler '%s': %s", compiler, cause));
}

int compiler_wrap(enum language language, char **arguments)
{
    static const char *const without_linking[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only",
                                                  NULL};
    g_autoptr(GPtrArray) command = begin_command(language);
    bool links = true, only_shows = false;
    if (!*arguments)
        refuse(phrase("give the files to compile, as in: mpisim cc -o ring ring.c"));
    for (char **word = arguments; *word; word++) {
        links &=
            !g_strv_contains(without_linking, *word) && (arguments[1] || strcmp(*word, "-v") != 0);
        if (strcmp(*word, "-show") == 0)
            only_shows = true;
        else
            add(command, *word, "");
    }
    if (links)
        add_library(command);
    if (only_shows) {
        g_autofree char *line = shell_line(command);
        return puts(line) == EOF;
    }
    g_ptr_array_add(command, NULL);
    execvp(command->pdata[0], (char **)command->pdata);
    refuse_missing_compiler(command->pdata[0], strerror(errno));
}

/* A source that does not compile with more watching is tried with less. */
enum watching { WATCH_NOTHING, WATCH_MEMORY, WATCH_MEMORY_AND_ARGUMENTS };

static void add_watching(GPtrArray *command, enum watching watching)
{
    static const char *const wrapped[] = {
        "strlen", "memset", "memcpy", "memmove", "memcmp", "strcmp",  "strcpy",  "strncpy", "puts",
        "fputs",  "fgets",  "fread",  "fwrite",  "printf", "fprintf", "sprintf", "snprintf"};
    /* The compiler must instrument without linking that sanitizer's runtime. gcc's driver does
     * not look at what it hands to the preprocessor, which is also the compiler proper. */
    append_words(command, "",
                 is_clang(command->pdata[0])
                     ? "-fno-sanitize=all -fsanitize=thread -fno-sanitize-link-runtime -mllvm "
                       "-tsan-instrument-read-before-write"
                     : "-fno-sanitize=address,undefined -Wp,-fsanitize=thread -Wno-tsan");
    append_words(command, "",
                 "-fno-omit-frame-pointer -fno-builtin -U_FORTIFY_SOURCE -DMPISIM_WATCH");
    if (watching == WATCH_MEMORY_AND_ARGUMENTS)
        add(command, "-DMPISIM_WATCH_ARGUMENTS", "");
    for (size_t i = 0; i < G_N_ELEMENTS(wrapped); i++)
        add(command, "-Wl,--wrap=", wrapped[i]);
    add(command, installed("lib/mpisim/access-hooks.o"), "");
    add(command, installed("lib/mpisim/libc-hooks.o"), "");
    /* A sanitized library needs its runtime, which has an allocator of its own. */
    if (*BUILD_SANITIZERS)
        append_words(command, "", "-Wl,--push-state,--no-as-needed -lasan -Wl,--pop-state");
    else
        add(command, installed("lib/mpisim/heap-hooks.o"), "");
}

static bool build(const struct program *program, const struct options *options,
                  enum watching watching)
{
    const char *source = program->arguments[0];
    g_autoptr(GPtrArray) command = begin_command(language_of(source));
    if (watching)
        add_watching(command, watching);
    append_words(command, "", "-pipe -pthread -o");
    add(command, program->executable, "");
    add(command, *source == '-' || *source == '@' ? "./" : "", source);
    append_words(command, "--cflags", options->compiler_flags);
    if (!options->settings.real && options->settings.compute == COMPUTE_COUNTED) {
        add(command, "-fsanitize-coverage=trace-pc", "");
        add(command, installed("lib/mpisim/block-counter.o"), "");
    }
    add_library(command);
    add(command, "-lm", "");
    g_ptr_array_add(command, NULL);

    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)command->pdata, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                      watching ? &messages : NULL, &status, &error))
        refuse_missing_compiler(command->pdata[0], error->message);
    if (messages && status == 0)
        fputs(messages, stderr);
    return status == 0;
}

void compiler_build(const struct program *program, const struct options *options)
{
    for (int watching = options->settings.is_steered ? WATCH_MEMORY_AND_ARGUMENTS : WATCH_NOTHING;
         watching >= WATCH_NOTHING; watching--)
        if (build(program, options, watching))
            return;
    refuse(phrase("%s did not compile; the compiler's messages are above", program->arguments[0]));
}
