#include "launcher/build/linkage.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/auxv.h>

#include "base/tools/containers.h"
#include "base/tools/folder.h"
#include "job/openmp_module.h"
#include "job/stand_ins.h"
#include "launcher/build/advice.h"
#include "launcher/build/python.h"

struct library {
    char *name, *path; /* the second is NULL if the loader has not found it */
};

static void library_clear(struct library *library)
{
    g_free(library->name);
    g_free(library->path);
}

/* Puts an entry first in a variable whose entries are separated by colons. */
static char **environment_prepend(char **environment, const char *name, const char *path)
{
    const char *present = g_environ_getenv(environment, name);
    g_autofree char *value = g_strjoin(":", path, present && *present ? present : NULL, NULL);
    return g_environ_setenv(environment, name, value, true);
}

static char **with_our_libraries(char **environment)
{
    return environment_prepend(environment, "LD_LIBRARY_PATH", installed("lib/mpisim"));
}

/* All that a rank would load with the file. Our loader lists them, as for ldd, and runs none. */
static GArray *libraries_of(const char *path)
{
    GArray *libraries = g_array_new(false, false, sizeof(struct library));
    g_array_set_clear_func(libraries, (GDestroyNotify)library_clear);
    Dl_info loader;
    g_autofree char *listing = NULL, *file = g_canonicalize_filename(path, NULL),
                    *target = realpath(file, NULL); /* $ORIGIN is the target's folder */
    g_auto(GStrv) environment = g_environ_unsetenv(
        g_environ_setenv(with_our_libraries(g_get_environ()), "LD_TRACE_LOADED_OBJECTS", "1", true),
        "LD_PRELOAD");
    if (!dladdr((void *)getauxval(AT_BASE), &loader) ||
        !g_spawn_sync(NULL, (char *[]){(char *)loader.dli_fname, target ? target : file, NULL},
                      environment, G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL, NULL,
                      NULL))
        return libraries;
    g_autoptr(GRegex) line = g_regex_new("^\\t(?:(.+?) => )?(?:(.+) \\(0x\\w+\\)|not found)$",
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        char *found = g_match_info_fetch(match, 2);
        struct library library = {g_path_get_basename(name && *name ? name : found), found};
        if (found && !*found)
            g_clear_pointer(&library.path, g_free);
        g_array_append_val(libraries, library);
    }
    return libraries;
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool may_hide_an_mpi(const GPtrArray *needed)
{
    for (guint i = 0; i < needed->len; i++)
        if (!matches("^(ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|gfortran|quadmath|gomp|mpi_abi|"
                     "asan|ubsan)\\.so)",
                     needed->pdata[i]))
            return true;
    return false;
}

static bool is_named_like_mpi(const char *symbol)
{
    static GRegex *form; /* it is asked of thousands of symbols */
    if (!form)
        form = g_regex_new("^(P?MPI(X|R|I)?_|OMPI_|ompi_|p?mpix?_\\w+_$|__mpi\\w*_MOD_)",
                           G_REGEX_RAW, 0, NULL);
    return (strstr(symbol, "mpi") || strstr(symbol, "MPI")) && g_regex_match(form, symbol, 0, NULL);
}

/* Left to the loader, a missing name would end the program at any time, and without advice. */
static bool check_imports(const struct program *program, const char *path, const GArray *libraries,
                          struct phrase *problem)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL),
                          defined = g_hash_table_new(NULL, NULL);
    g_autofree char *file = g_build_filename("lib/mpisim", program->stand_in->file, NULL);
    executable_list_symbols(installed(file), is_named_like_mpi, wanted, defined);
    executable_list_symbols(path, is_named_like_mpi, wanted, defined);
    FOR_EACH_IN (const struct library, library, libraries)
        if (library->path && !stand_in_for(library->name))
            executable_list_symbols(library->path, is_named_like_mpi, wanted, defined);
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(wanted), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        if (!g_hash_table_contains(defined, name->data))
            return fail(problem,
                        phrase("%s needs %s, which is %s's own and is not part of MPI, so mpisim "
                               "does not have it",
                               program->arguments[0], (char *)name->data,
                               program->stand_in->owner));
    return true;
}

bool linkage_inspect(struct program *program, const char *path, struct phrase *problem)
{
    const char *name = program->arguments[0], *first = NULL;
    g_autoptr(GPtrArray) needed = executable_dynamic_entries(path, DT_NEEDED);
    bool is_direct = false;
    for (guint i = 0; i < needed->len; i++) {
        program->is_linked_with_us |= g_str_has_prefix(needed->pdata[i], "libmpi_abi.");
        is_direct |= stand_in_for(needed->pdata[i]) && path == program->executable;
    }
    g_autoptr(GArray) libraries = may_hide_an_mpi(needed)
                                      ? libraries_of(path)
                                      : g_array_new(false, false, sizeof(struct library));
    bool is_diverted = false;
    FOR_EACH_IN (const struct library, library, libraries) {
        const struct stand_in *stand_in = stand_in_for(library->name);
        if (!stand_in && !g_str_has_prefix(library->name, "libmpi_abi.")) {
            fail(problem, advice_on_library(name, library->name));
            continue;
        }
        if (first && stand_in != program->stand_in)
            return fail(problem, phrase("%s is linked with two MPI libraries, %s and %s. Build all "
                                        "its parts with one MPI",
                                        name, first, library->name));
        first = first ? first : library->name;
        program->stand_in = stand_in;
        is_diverted |= stand_in && !g_str_has_prefix(library->path ? library->path : "",
                                                     installed("lib/mpisim"));
    }
    bool has_library = first || program->is_linked_with_us;
    if (!has_library && executable_holds_an_mpi(path))
        return fail(problem,
                    phrase("%s has an MPI library built into it, which mpisim cannot replace. Give "
                           "its source files, or link it with the shared library",
                           name));
    /* It must come before the C library, whose clocks it replaces. */
    program->needs_preloading =
        program->stand_in ? !is_direct : program->has_fixed_library_path && has_library;
    /* A program that reaches MPI only through other modules may well open it by name too. */
    program->needs_redirection = is_diverted || !has_library || (program->stand_in && !is_direct);
    /* It would report false errors in the module that redirects. */
    program->needs_redirection &= !g_str_has_prefix(basename(path), "valgrind");
    program->is_linked_with_us |= program->stand_in && path == program->executable;
    return !failed(problem) &&
           (!program->stand_in || check_imports(program, path, libraries, problem));
}

char **linkage_environment(char **environment, const struct program *program, bool is_simulated)
{
    environment = python_environment(with_our_libraries(environment), &program->python);
    /* By name, because LD_PRELOAD cannot hold a path with a space in it. */
    if (program->needs_preloading)
        environment =
            environment_prepend(environment, "LD_PRELOAD",
                                program->stand_in ? program->stand_in->file : "libmpi_sim.so");
    const char *cancelling = g_environ_getenv(environment, "OMP_CANCELLATION");
    if (is_simulated && program->suits_our_openmp &&
        !(cancelling && g_ascii_strcasecmp(cancelling, "true") == 0)) {
        environment = environment_prepend(environment, "LD_PRELOAD", OPENMP_MODULE);
        /* AddressSanitizer wants to come first, but the module replaces nothing that it does. */
        environment = environment_prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    }
    if (!program->needs_redirection)
        return environment;
    /* An audited loader lays out thread-local storage before it has seen the libraries. */
    environment =
        environment_prepend(environment, "GLIBC_TUNABLES", "glibc.rtld.optional_static_tls=8192");
    return environment_prepend(environment, "LD_AUDIT", installed("lib/mpisim/" REDIRECTION_FILE));
}

char **linkage_describe_rank(char **environment, const struct program *program, int rank, int size)
{
    const struct stand_in *stand_in = program->stand_in;
    if (!stand_in)
        return environment;
    g_autofree char *own = g_strdup_printf("%d", rank), *all = g_strdup_printf("%d", size);
    environment = g_environ_setenv(environment, stand_in->size_variable, all, true);
    return rank < 0 ? g_environ_unsetenv(environment, stand_in->rank_variable)
                    : g_environ_setenv(environment, stand_in->rank_variable, own, true);
}
