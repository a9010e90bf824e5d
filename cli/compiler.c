/* Compiling against the library: `mpisim cc`, and source files given to `run` and `view`. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "model/version.h"
#include "tracer/folder.h"

static const struct {
    const char *name, *compiler, *variable, *usual_variable, *example, *endings[13];
} languages[] = {
    [LANGUAGE_C] = {"C", "cc", "MPISIM_CC", "CC", "cc -o ring ring.c", {".c"}},
    [LANGUAGE_CXX] = {"C++",
                      "c++",
                      "MPISIM_CXX",
                      "CXX",
                      "c++ -o ring ring.cpp",
                      {".cc", ".cpp", ".cxx", ".c++", ".C"}},
    [LANGUAGE_FORTRAN] = {"Fortran",
                          "gfortran",
                          "MPISIM_FC",
                          "FC",
                          "fortran -o ring ring.f90",
                          {".f", ".for", ".f90", ".f95", ".f03", ".f08", ".F", ".FOR", ".F90",
                           ".F95", ".F03", ".F08"}},
};

enum language language_of(const char *path)
{
    const char *ending = strrchr(path, '.');
    for (enum language language = LANGUAGE_C; ending && language <= LANGUAGE_FORTRAN; language++)
        if (g_strv_contains(languages[language].endings, ending))
            return language;
    return LANGUAGE_NONE;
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
    if (language == LANGUAGE_FORTRAN && access(installed("include/mpisim/mpif.h"), F_OK) != 0)
        refuse(
            phrase("this mpisim was built without Fortran: install gfortran, then run make again"));
    const char *variable = languages[language].variable;
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    append_words(command, variable, g_getenv(variable));
    if (command->len == 0)
        add(command, languages[language].compiler, "");
    return command;
}

static void add_compile_flags(GPtrArray *command, enum language language, bool for_clang)
{
    /* Merged calls and tail calls would make a finding name the wrong line. For clang, mpi.h
     * forbids the merging. */
    append_words(command, "", "-g -fno-optimize-sibling-calls " BUILD_SANITIZERS);
    if (!for_clang)
        append_words(command, "", "-fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf");
    /* With mpif.h one routine takes buffers of any type. gfortran's own crash handler would
     * replace the library's, which names the rank. */
    if (language == LANGUAGE_FORTRAN)
        append_words(command, "", "-fallow-argument-mismatch -fno-backtrace");
    add(command, "-I", installed("include/mpisim"));
}

static void add_sanitizers(GPtrArray *command, bool links)
{
    append_words(command, "", "-fsanitize=address,undefined -fno-omit-frame-pointer");
    if (links)
        add(command, "-Wl,", installed("lib/mpisim/sanitizer-hooks.o"));
}

/* RUNPATH, unlike RPATH, lets LD_LIBRARY_PATH put a cluster's own MPI in our place. */
static void add_library(GPtrArray *command, enum language language)
{
    const char *folder = installed("lib/mpisim");
    add(command, "-L", folder);
    if (language == LANGUAGE_FORTRAN)
        add(command, "-lmpi_fortran", "");
    append_words(
        command, "",
        "-lmpe -Wl,--push-state,--no-as-needed -lmpi_abi -Wl,--pop-state,--enable-new-dtags");
    /* Build systems understand -Wl best, but it splits at commas. */
    if (strchr(folder, ','))
        append_words(command, "", "-Xlinker -rpath -Xlinker");
    add(command, strchr(folder, ',') ? "" : "-Wl,-rpath,", folder);
}

static _Noreturn void refuse_missing_compiler(const char *compiler, const char *cause)
{
    refuse(phrase("cannot run the compiler '%s': %s", compiler, cause));
}

/* What build systems ask the wrappers of Open MPI and MPICH. */
enum query {
    ASKS_NOTHING,
    ASKS_COMMAND,
    ASKS_COMPILE_COMMAND,
    ASKS_LINK_COMMAND,
    ASKS_COMPILER,
    ASKS_COMPILE_FLAGS,
    ASKS_LINK_FLAGS,
    ASKS_INCLUDE_FOLDERS,
    ASKS_LIBRARY_FOLDERS,
    ASKS_LIBRARIES,
    ASKS_VERSION,
};

static enum query query_in(const char *word)
{
    static const struct {
        const char *word;
        enum query query;
    } queries[] = {
        {"-show", ASKS_COMMAND},
        {"-showme", ASKS_COMMAND},
        {"-compile-info", ASKS_COMPILE_COMMAND},
        {"-compile_info", ASKS_COMPILE_COMMAND},
        {"-link-info", ASKS_LINK_COMMAND},
        {"-link_info", ASKS_LINK_COMMAND},
        {"-showme:command", ASKS_COMPILER},
        {"-showme:compile", ASKS_COMPILE_FLAGS},
        {"-show-compile-info", ASKS_COMPILE_FLAGS},
        {"-showme:link", ASKS_LINK_FLAGS},
        {"-show-link-info", ASKS_LINK_FLAGS},
        {"-showme:incdirs", ASKS_INCLUDE_FOLDERS},
        {"-showme:libdirs", ASKS_LIBRARY_FOLDERS},
        {"-showme:libs", ASKS_LIBRARIES},
        {"-showme:version", ASKS_VERSION},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        if (strcmp(word + g_str_has_prefix(word, "--"), queries[i].word) == 0)
            return queries[i].query;
    return ASKS_NOTHING;
}

static int print_words(const GPtrArray *words)
{
    g_autofree char *line = shell_line(words);
    return puts(line) == EOF;
}

static int answer(enum query query, enum language language, const GPtrArray *compiler,
                  bool is_sanitized)
{
    if (query == ASKS_VERSION)
        return printf("mpisim %s (Language: %s)\n", MPISIM_VERSION, languages[language].name) < 0;
    if (query == ASKS_COMPILER)
        return print_words(compiler);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    /* The flags go to the build system's own compiler, which CMake and Meson name in CC. */
    const char *theirs = g_getenv(languages[language].usual_variable);
    if (query == ASKS_COMPILE_FLAGS)
        add_compile_flags(words, language,
                          is_clang(theirs && *theirs ? theirs : compiler->pdata[0]));
    if (is_sanitized && (query == ASKS_COMPILE_FLAGS || query == ASKS_LINK_FLAGS))
        add_sanitizers(words, query == ASKS_LINK_FLAGS);
    if (query == ASKS_LINK_FLAGS) {
        append_words(words, "", " " BUILD_SANITIZERS);
        add_library(words, language);
    }
    if (query == ASKS_INCLUDE_FOLDERS || query == ASKS_LIBRARY_FOLDERS)
        add(words, installed(query == ASKS_INCLUDE_FOLDERS ? "include/mpisim" : "lib/mpisim"), "");
    if (query == ASKS_LIBRARIES)
        append_words(words, "",
                     language == LANGUAGE_FORTRAN ? "mpi_fortran mpe mpi_abi" : "mpe mpi_abi");
    return print_words(words);
}

int compiler_wrap(enum language language, char **arguments)
{
    static const char *const without_linking[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only",
                                                  NULL};
    g_autoptr(GPtrArray) command = begin_command(language);
    bool links = true, is_sanitized = g_strv_contains((const char **)arguments, "--sanitize");
    enum query query = ASKS_NOTHING;
    if (!*arguments)
        refuse(phrase("give the files to compile, as in: mpisim %s", languages[language].example));
    for (char **word = arguments; *word; word++) {
        links &=
            !g_strv_contains(without_linking, *word) && (arguments[1] || strcmp(*word, "-v") != 0);
        query = query ? query : query_in(*word);
    }
    if (query >= ASKS_COMPILER)
        return answer(query, language, command, is_sanitized);
    links = query == ASKS_LINK_COMMAND || (links && query != ASKS_COMPILE_COMMAND);
    add_compile_flags(command, language, is_clang(command->pdata[0]));
    if (is_sanitized)
        add_sanitizers(command, links);
    for (char **word = arguments; *word; word++)
        if (!query_in(*word) && strcmp(*word, "--sanitize") != 0)
            add(command, *word, "");
    if (links)
        add_library(command, language);
    if (query)
        return print_words(command);
    g_ptr_array_add(command, NULL);
    execvp(command->pdata[0], (char **)command->pdata);
    refuse_missing_compiler(command->pdata[0], strerror(errno));
}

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
        add(command, "-fno-sanitize=address,undefined", "");
        add(command, "-specs=", installed("lib/mpisim/watch.specs"));
    } else {
        append_words(command, "",
                     is_clang(command->pdata[0])
                         ? "-fno-sanitize=all -fsanitize=thread -fno-sanitize-link-runtime -mllvm "
                           "-tsan-instrument-read-before-write"
                         : "-fno-sanitize=address,undefined -Wp,-fsanitize=thread -Wno-tsan");
        append_words(command, "", "-fno-builtin -U_FORTIFY_SOURCE -DMPISIM_WATCH");
    }
    add(command, "-fno-omit-frame-pointer", "");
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

/* gfortran writes a file for each module where it runs, and reads the ones there before any others.
 * In an empty folder it leaves none among the user's, and is not misled by a stale one. */
static char *move_to_module_folder(GPtrArray *command)
{
    g_autoptr(GError) error = NULL;
    char *folder = g_dir_make_tmp("mpisim-XXXXXX", &error);
    if (!folder)
        refuse(phrase("cannot make room for the compiled program: %s", error->message));
    g_autofree char *here = g_get_current_dir();
    add(command, "-I", here);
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
    g_autoptr(GPtrArray) command = begin_command(language);
    if (watching && language == LANGUAGE_FORTRAN)
        add(command, "-I", installed("include/mpisim/watched"));
    add_compile_flags(command, language, is_clang(command->pdata[0]));
    if (watching)
        add_watching(command, language, watching);
    if (options->is_sanitized)
        add_sanitizers(command, true);
    append_words(command, "", "-pipe -pthread -o");
    g_ptr_array_add(command, g_canonicalize_filename(program->executable, NULL));
    add(command, *source == '-' || *source == '@' ? "./" : "", source);
    append_words(command, "--cflags", options->compiler_flags);
    if (!options->settings.real && options->settings.compute == COMPUTE_COUNTED) {
        add(command, "-fsanitize-coverage=trace-pc", "");
        add(command, installed("lib/mpisim/block-counter.o"), "");
    }
    add_library(command, language);
    add(command, "-lm", "");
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
