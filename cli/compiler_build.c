/* Builds a source file that was given in place of an executable. */
#include <string.h>
#include <unistd.h>

#include "cli/compiler.h"
#include "tracer/folder.h"

/* A source that does not compile with more watching is tried with less. */
enum watching { WATCH_NOTHING, WATCH_MEMORY, WATCH_MEMORY_AND_ARGUMENTS };

static void add_watching(GPtrArray *command, enum language language, enum watching watching)
{
    static const char *const wrapped[] = {
        "strlen", "memset", "memcpy", "memmove", "memcmp", "strcmp",  "strcpy",  "strncpy", "puts",
        "fputs",  "fgets",  "fread",  "fwrite",  "printf", "fprintf", "sprintf", "snprintf"};
    /* The compiler must instrument without linking that sanitizer's runtime. gcc's driver does
     * not look at what it hands to the preprocessor, which is also the compiler proper. Fortran
     * has no such step, and gets the flag from a specs file. */
    if (language == LANGUAGE_FORTRAN) {
        command_add(command, "-fno-sanitize=address,undefined", "");
        command_add(command, "-specs=", installed("lib/mpisim/watch.specs"));
    } else {
        append_words(command, "",
                     is_clang(command->pdata[0])
                         ? "-fno-sanitize=all -fsanitize=thread -fno-sanitize-link-runtime -mllvm "
                           "-tsan-instrument-read-before-write"
                         : "-fno-sanitize=address,undefined -Wp,-fsanitize=thread -Wno-tsan");
        append_words(command, "", "-fno-builtin -U_FORTIFY_SOURCE -DMPISIM_WATCH");
    }
    command_add(command, "-fno-omit-frame-pointer", "");
    if (watching == WATCH_MEMORY_AND_ARGUMENTS)
        command_add(command, "-DMPISIM_WATCH_ARGUMENTS", "");
    for (size_t i = 0; i < G_N_ELEMENTS(wrapped); i++)
        command_add(command, "-Wl,--wrap=", wrapped[i]);
    command_add(command, installed("lib/mpisim/access-hooks.o"), "");
    command_add(command, installed("lib/mpisim/libc-hooks.o"), "");
    /* A sanitized library needs its runtime, which has an allocator of its own. */
    if (*BUILD_SANITIZERS)
        append_words(command, "", "-Wl,--push-state,--no-as-needed -lasan -Wl,--pop-state");
    else
        command_add(command, installed("lib/mpisim/heap-hooks.o"), "");
}

/* gfortran writes a file for each module where it runs, and reads the ones there before any others.
 * In an empty folder it leaves none among the user's, and is not misled by a stale one. */
static char *move_to_module_folder(GPtrArray *command)
{
    g_autoptr(GError) error = NULL;
    char *folder = g_dir_make_tmp("mpisim-XXXXXX", &error);
    if (!folder)
        refuse(phrase("cannot make room for the compiled program: %s", error->message));
    g_autofree char *here = g_get_current_dir();
    command_add(command, "-I", here);
    for (guint i = 0; i < command->len; i++) {
        char *word = command->pdata[i];
        int flag_length = g_str_has_prefix(word, "-I") || g_str_has_prefix(word, "-L") ? 2 : 0;
        const char *path = word + flag_length;
        if ((i == 0 && !strchr(word, '/')) || g_path_is_absolute(path) || access(path, F_OK) != 0)
            continue;
        command->pdata[i] = g_strdup_printf("%.*s%s/%s", flag_length, word, here, path);
        g_free(word);
    }
    return folder;
}

static bool build(const struct program *program, const struct options *options,
                  enum watching watching)
{
    const char *source = program->arguments[0];
    enum language language = language_of(source);
    g_autoptr(GPtrArray) command = compiler_command(language);
    if (watching && language == LANGUAGE_FORTRAN)
        command_add(command, "-I", installed("include/mpisim/watched"));
    command_add_compile_flags(command, language, is_clang(command->pdata[0]));
    if (watching)
        add_watching(command, language, watching);
    if (options->is_sanitized)
        command_add_sanitizers(command, true);
    append_words(command, "", "-pipe -pthread -o");
    g_ptr_array_add(command, g_canonicalize_filename(program->executable, NULL));
    command_add(command, *source == '-' || *source == '@' ? "./" : "", source);
    append_words(command, "--cflags", options->compiler_flags);
    if (!options->settings.real && options->settings.compute == COMPUTE_COUNTED) {
        command_add(command, "-fsanitize-coverage=trace-pc", "");
        command_add(command, installed("lib/mpisim/block-counter.o"), "");
    }
    command_add_library(command, language);
    command_add(command, "-lm", "");
    g_autofree char *modules = language == LANGUAGE_FORTRAN ? move_to_module_folder(command) : NULL;
    g_ptr_array_add(command, NULL);

    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    int status;
    bool has_run = g_spawn_sync(modules, (char **)command->pdata, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                                watching ? &messages : NULL, &status, &error);
    if (modules)
        folder_remove(modules);
    if (!has_run)
        refuse_missing_compiler(command->pdata[0], error->message);
    if (messages && status == 0)
        fputs(messages, stderr);
    return status == 0;
}

void compiler_build(const struct program *program, const struct options *options)
{
    /* Our hooks and AddressSanitizer cannot both have the program's memory. */
    enum watching most = !options->settings.is_steered || options->is_sanitized ? WATCH_NOTHING
                         : language_of(program->arguments[0]) == LANGUAGE_C
                             ? WATCH_MEMORY_AND_ARGUMENTS
                             : WATCH_MEMORY;
    for (int watching = most; watching >= WATCH_NOTHING; watching--)
        if (build(program, options, watching))
            return;
    refuse(phrase("%s did not compile; the compiler's messages are above", program->arguments[0]));
}
