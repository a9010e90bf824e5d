#include "lessons/engine/grading/bundle.h"

#include "base/tools/folder.h"
#include "base/tools/words.h"
#include "lessons/engine/grading/archives.h"
#include "lessons/engine/grading/hand_ins.h"

/* The service's image is not the lecturer's system, so mpisim is built there. */
static const char setup_script[] =
    "#!/bin/bash\n"
    "set -eu\n"
    "cd /autograder/source/mpisim\n"
    "chmod -R u+x quickstart make packaging\n"
    "make/install-packages g++ gfortran python3-mpi4py python3-numpy\n"
    "./quickstart </dev/null >/dev/null\n"
    "make install\n"
    "rm -r /usr/local/share/mpisim/lessons/*\n"
    "useradd --system student\n";

/* A container may have no Landlock. A second user is then the boundary. */
static const char run_script[] =
    "#!/bin/bash\n"
    "cd /autograder || exit\n"
    "chmod 700 source results submission\n"
    "export LC_ALL=C.UTF-8\n"
    "grade() {\n"
    "    mpisim grade %s --single --as-user student --format gradescope \\\n"
    "        -o results/results.json \"$@\" source/lesson submission\n"
    "}\n"
    "if mpisim grade --can-confine; then grade; else grade --unconfined; fi ||\n"
    "    echo '{\"score\": 0, \"output\": \"The autograder failed, and this is no mark. Please "
    "tell your "
    "lecturer.\"}' >results/results.json\n";

static bool has_sources(const char *folder)
{
    g_autofree char *sign = g_build_filename(folder, "libmpi_sim/bindings/functions.def", NULL);
    return g_file_test(sign, G_FILE_TEST_EXISTS);
}

char *bundle_usual_sources(void)
{
    char *folder = realpath(installed("share/mpisim/lessons"), NULL);
    if (folder)
        *strrchr(folder, '/') = '\0';
    if (folder && !has_sources(folder))
        g_clear_pointer(&folder, free);
    return folder;
}

static const struct archiver *archiver;

static void add_file(struct archive *zip, const char *path, const char *name,
                     struct phrase *problem)
{
    g_autofree char *contents = NULL;
    g_autoptr(GError) error = NULL;
    gsize bytes;
    if (g_file_get_contents(path, &contents, &bytes, &error))
        archiver->zip_add(zip, name, contents, bytes, g_str_has_prefix(contents, "#!"), problem);
    else
        fail(problem, phrase("%s", error->message));
}

/* A file, or the files beneath a folder. */
static void add_tree(struct archive *zip, const char *top, const char *name, struct phrase *problem)
{
    g_autoptr(GPtrArray) files = folder_list(top);
    g_ptr_array_add(files, g_strdup(""));
    FOR_EACH_POINTER (const char, file, files) {
        g_autofree char *path = g_build_filename(top, file, NULL),
                        *inner = g_build_filename(name, file, NULL);
        if (!is_litter(file) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            add_file(zip, path, inner, problem);
    }
}

void bundle_write(FILE *out, const struct lesson *lesson, const char *sources,
                  const GPtrArray *options, struct phrase *problem)
{
    static const char *const parts[] = {"CHANGELOG.md", "CONTRIBUTING.md",
                                        "LICENSE",      "Makefile",
                                        "README.ja.md", "README.md",
                                        "README.ru.md", "base",
                                        "checker",      "cli",
                                        "docs",         "examples",
                                        "job",          "launcher",
                                        "lessons",      "libmpi_sim",
                                        "make",         "model",
                                        "packaging",    "platforms",
                                        "po",           "quickstart",
                                        "tracer",       "visualizer"};
    if (!has_sources(sources)) {
        fail(problem, phrase("%s does not hold mpisim's sources", sources));
        return;
    }
    if (!(archiver = archiver_load(problem)))
        return;
    struct archive *zip = archiver->zip_begin(out);
    g_autofree char *words = shell_line(options), *script = g_strdup_printf(run_script, words);
    archiver->zip_add(zip, "setup.sh", setup_script, strlen(setup_script), true, problem);
    archiver->zip_add(zip, "run_autograder", script, strlen(script), true, problem);
    add_tree(zip, lesson->folder, "lesson", problem);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(sources, parts[i], NULL),
                        *name = g_build_filename("mpisim", parts[i], NULL);
        add_tree(zip, path, name, problem);
    }
    archiver->zip_end(zip, problem);
}
