/* Makes an answer of a hand-in: what its Makefile builds, or else its source files. */
#include <sys/statvfs.h>

#include "base/tools/folder.h"
#include "base/tools/words.h"
#include "launcher/build/python.h"
#include "lessons/engine/grading/work.h"
#include "tracer/build_record.h"

static bool has_makefile(const struct student_work *work)
{
    FOR_EACH_POINTER (const char, file, work->files)
        if (is_makefile(file) && !strchr(file, '/'))
            return true;
    return false;
}

/* Without a build record, neither its computing nor its use of memory would be seen. */
static bool is_mpi_program(const char *path)
{
    json_auto_t *links = build_records_of(path, NOTE_LINK);
    return json_array_size(links) > 0 && !strstr(basename(path), ".so") &&
           (executable_holds(path, ".dynstr", "MPI_Init") ||
            executable_holds(path, ".dynstr", "mpi_init"));
}

static GPtrArray *programs_made(const struct student_work *work)
{
    g_autoptr(GPtrArray) names = folder_list(work->folder);
    GPtrArray *programs = words_new();
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *path = g_build_filename(work->folder, name, NULL);
        if (!is_litter(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR) && is_mpi_program(path))
            words_add(programs, "./%s", name);
    }
    return programs;
}

/* The only one, or the one that is named after a start file; else NULL. */
static const char *program_meant(const struct student_work *work, const GPtrArray *programs)
{
    FOR_EACH_POINTER (const char, program, programs)
        FOR_EACH_POINTER (const char, start, work->exercise->start)
            if (has_stem_of(basename(start), basename(program)))
                return program;
    return programs->len == 1 ? programs->pdata[0] : NULL;
}

/* The compilers are only defaults: a Makefile's CC may well be mpicxx. */
static struct command_result run_make(const struct student_work *work, struct phrase *problem)
{
    g_autofree char *make = g_find_program_in_path("make");
    if (!make)
        fail(problem, phrase("a hand-in has a Makefile, and make is not installed"));
    struct statvfs disk;
    if (statvfs(work->folder, &disk) == 0 && disk.f_flag & ST_NOEXEC)
        fail(problem,
             phrase("no program can be run from %s; TMPDIR names another folder", g_get_tmp_dir()));
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, "env");
    words_add(words, "PATH=%s:%s", installed("lib/mpisim/bin"), g_getenv("PATH"));
    words_append(words, "CC=mpicc CXX=mpicxx FC=mpifort make");
    g_ptr_array_add(words, NULL);
    return sandbox_run(work->sandbox, (char **)words->pdata, work->folder, NULL,
                       work->exercise->limits, problem);
}

/* A Makefile that was written for some cluster may fail here, which is no mistake in the program.
 */
static bool take_made(struct student_work *work, struct answer *answer, struct phrase *problem)
{
    struct command_result made = run_make(work, problem);
    g_autofree char *output = made.output, *remarks = made.remarks;
    g_autoptr(GPtrArray) programs = programs_made(work);
    const char *program = made.status == 0 ? program_meant(work, programs) : NULL;
    if (program) {
        answer->program = g_strdupv((char *[]){(char *)program, NULL});
        answer->preparation = "make";
        return true;
    }
    work->make_log = g_strconcat(output, remarks, NULL);
    work_note(work, made.status != 0
                        ? phrase("make failed, so the source files were compiled directly.")
                        : phrase("make did not build just one MPI program with mpicc, mpicxx or "
                                 "mpifort, so the source files were compiled directly."));
    return false;
}

/* For the folders that hold headers, if a source file would not find them beside itself. */
static const char *include_flags(const struct student_work *work)
{
    g_autoptr(GPtrArray) flags = words_new();
    bool has_subfolder = false;
    FOR_EACH_POINTER (const char, file, work->files) {
        g_autofree char *folder = g_path_get_dirname(file), *flag = g_strconcat("-I", folder, NULL);
        has_subfolder |=
            strchr(file, '/') && (is_header(file) || language_of(file) != LANGUAGE_NONE);
        if (is_header(file) && !g_ptr_array_find_with_equal_func(flags, flag, g_str_equal, NULL))
            words_add(flags, "%s", flag);
    }
    g_autofree char *line = shell_line(flags);
    return has_subfolder && flags->len ? g_intern_string(line) : NULL;
}

static bool has_compiled_source(const struct student_work *work)
{
    FOR_EACH_POINTER (const char, file, work->files)
        if (language_of(file) != LANGUAGE_NONE)
            return true;
    return false;
}

/* The sandbox has nothing of the user's environment, from which the interpreter is found. */
static void admit_python(struct student_work *work, struct phrase *problem)
{
    struct sandbox *sandbox = work->sandbox;
    const char *const secrets[] = {work->exercise->lesson->folder, work->hand_in_path,
                                   sandbox->folder};
    sandbox->python = python_locate(problem);
    for (size_t i = 0; sandbox->is_confined && i < G_N_ELEMENTS(secrets); i++)
        if (sandbox_exposes(sandbox, secrets[i]))
            fail(problem,
                 phrase("%s lies among the system's programs and libraries, which hand-ins can "
                        "read; move it",
                        secrets[i]));
}

bool work_build(struct student_work *work, struct answer *answer, struct phrase *problem)
{
    *answer = (struct answer){.folder = work->folder, .sandbox = work->sandbox};
    if (has_makefile(work) && has_compiled_source(work) && take_made(work, answer, problem))
        return !failed(problem);
    GPtrArray *sources = work_sources(work);
    if (!sources)
        return false;
    g_ptr_array_add(sources, NULL);
    answer->program = (char **)g_ptr_array_free(sources, false);
    if (answer->program[0] && is_python_source(answer->program[0]))
        admit_python(work, problem);
    else
        answer->cflags = include_flags(work);
    return !failed(problem);
}
