#include "launcher/build/program.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "launcher/build/python.h"
#include "launcher/build/threading.h"
#include "tracer/file/trace_file.h"

static bool compile(struct program *program, const struct build_request *request,
                    const char *output, struct phrase *problem)
{
    /* A program that exists only in memory cannot be left behind, however the run ends. */
    int file = output ? 0 : memfd_create("program", MFD_CLOEXEC);
    if (file < 0)
        return fail(problem, phrase("cannot make room for the compiled program: %s",
                                    failure_cause(errno).text));
    program->executable =
        output ? g_strdup(output) : g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
    g_autofree char *own = output ? NULL : g_strdup_printf("/proc/self/fd/%d", file);
    program->own_descriptor = g_intern_string(own);
    program->is_compiled_here = program->is_linked_with_us = program->is_built_by_us = true;
    return sources_compile(program, request, problem);
}

static bool find_or_build(struct program *program, const struct build_request *request,
                          const char *output, struct phrase *problem)
{
    const char *name = program->arguments[0];
    bool is_source = language_of(name) != LANGUAGE_NONE;
    if (!is_source && !strchr(name, '/') && !g_file_test(name, G_FILE_TEST_IS_REGULAR))
        program->executable = g_find_program_in_path(name);
    const char *path = program->executable ? program->executable : name;
    if (access(path, is_source ? R_OK : F_OK) != 0)
        return fail(problem, phrase("cannot open %s: %s", name, strerror(errno)));
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(problem, phrase("%s is a folder, not a program", name));
    if (is_source)
        return compile(program, request, output, problem);
    if (python_is_meant(path) && !python_prepare(program, path, request, problem))
        return false;
    if (program->python.module)
        return true;
    if (trace_file_is_trace(path))
        return fail(
            problem,
            phrase("%s is a trace: open it with mpisim view, and no options for a run", name));
    if (access(path, X_OK) != 0)
        return fail(
            problem,
            phrase("%s is not an executable, a trace, or a C, C++, Fortran or Python source file",
                   name));
    if (!program->executable)
        program->executable = g_canonicalize_filename(name, NULL);
    if (!executable_inspect(program, problem))
        return false;
    twin_substitute(program, request);
    return true;
}

bool program_prepare(struct program *program, const struct build_request *request,
                     const char *output, struct phrase *problem)
{
    if (!find_or_build(program, request, output, problem))
        return false;
    threading_inspect(program);
    return true;
}
