/* An executable's twin: the same program, built again from its build record with the
 * instrumentation that its sources would get. */
#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "base/tools/folder.h"
#include "base/tools/text.h"
#include "launcher/build/cache.h"
#include "launcher/build/instrumentation.h"
#include "launcher/build/note.h"
#include "launcher/build/recipe.h"

static void digest_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void digest_words(GChecksum *digest, const GPtrArray *words)
{
    g_autofree char *line = shell_line(words);
    digest_text(digest, line);
}

static void digest_version_of(GChecksum *digest, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *text = g_strdup_printf("%s %ld %ld.%ld", path, (long)status.st_size,
                                            (long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    digest_text(digest, text);
}

static void digest_folder(GChecksum *digest, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        digest_version_of(digest, file);
        if (!g_file_test(file, G_FILE_TEST_IS_SYMLINK))
            digest_folder(digest, file);
    }
}

static void digest_compiler(GChecksum *digest, enum language language, const char *name)
{
    g_autoptr(GPtrArray) command = compiler_named(language, name, &(struct phrase){""});
    for (guint i = 0; i < command->len; i++) {
        g_autofree char *path = g_find_program_in_path(command->pdata[i]);
        digest_version_of(digest, path ? path : command->pdata[i]);
    }
}

/* Of all that goes into the twin. The records stand for the sources, whose hashes they hold. */
static char *key_of(const struct recipe *recipe, const struct build_request *request)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    const struct project *project = &recipe->project;
    g_autofree char *records = json_dumps(recipe->links, JSON_COMPACT),
                    *kind = build_request_kind(request);
    digest_text(digest, records);
    digest_text(digest, kind);
    digest_text(digest, project->keeps_wildcards ? "keeps wildcards" : "");
    digest_words(digest, project->link_flags);
    digest_compiler(digest, project->language, project->compiler);
    for (guint i = 0; i < project->units->len; i++) {
        const struct unit *unit = project->units->pdata[i];
        digest_compiler(digest, unit->language, unit->compiler);
    }
    digest_version_of(digest, installed("bin/mpisim"));
    digest_folder(digest, installed("lib/mpisim"));
    digest_folder(digest, installed("include/mpisim"));
    return g_strdup(g_checksum_get_string(digest));
}

static char *path_of(int file)
{
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), file);
}

/* A twin's own note tells how its build went. It is written last, so it also shows that the file
 * is whole. */
static bool recall_build(struct project *project, int file)
{
    g_autofree char *path = path_of(file);
    json_auto_t *notes = build_records_of(path, NOTE_TWIN);
    const json_t *note = json_array_get(notes, 0);
    const char *complaint = record_text(note, "complaint");
    project->is_instrumented = json_is_true(json_object_get(note, "instrumented"));
    project->lacks_arguments = json_is_true(json_object_get(note, "lacks_arguments"));
    project->complaint = *complaint ? g_intern_string(complaint) : NULL;
    return note;
}

static int build(struct recipe *recipe, const struct build_request *request, const char *key,
                 struct phrase *problem)
{
    struct project *project = &recipe->project;
    int file = memfd_create("program", MFD_CLOEXEC);
    if (file < 0)
        fail(problem,
             phrase("cannot make room for the compiled program: %s", failure_cause(errno).text));
    g_autofree char *path = path_of(file);
    /* As a source file is checked. The optimiser removes and merges accesses that are mistakes. */
    project->is_unoptimised = true;
    if (!failed(problem) && !project_build(project, request, path, problem))
        fail(problem, phrase("the compiler said: %s", first_error_in(project->messages->str)));
    /* A file may have been saved in the meantime. */
    if (failed(problem) || !recipe_is_current(recipe, problem)) {
        close(file);
        return -1;
    }
    g_autofree char *complaint = text_printable(project->complaint ? project->complaint : "");
    json_auto_t *note =
        json_pack("{sb sb ss}", "instrumented", project->is_instrumented, "lacks_arguments",
                  project->lacks_arguments, "complaint", complaint);
    if (note_write(path, NOTE_TWIN, note))
        cache_store(key, file);
    return file;
}

/* Returns a descriptor that stays open, or -1. */
static int twin_of(struct recipe *recipe, const struct build_request *request,
                   struct phrase *problem)
{
    /* A check prepares a spawned program again in every execution. */
    static GHashTable *opened;
    opened = opened ? opened : g_hash_table_new(NULL, NULL);
    g_autofree char *digits = key_of(recipe, request);
    char *key = (char *)g_intern_string(digits);
    int file = GPOINTER_TO_INT(g_hash_table_lookup(opened, key)) - 1;
    file = file < 0 ? cache_open(key) : file;
    if (file >= 0 && !recall_build(&recipe->project, file) && !g_hash_table_contains(opened, key)) {
        close(file);
        file = -1;
    }
    file = file < 0 ? build(recipe, request, key, problem) : file;
    if (file < 0)
        return -1;
    /* The sources are known to match, and are shown only if they are no newer than the code. */
    futimens(file, NULL);
    g_hash_table_insert(opened, key, GINT_TO_POINTER(file + 1));
    return file;
}

static void say_once(struct phrase remark)
{
    static GHashTable *said;
    said = said ? said : g_hash_table_new(NULL, NULL);
    if (g_hash_table_add(said, (char *)g_intern_string(remark.text)))
        say(remark);
}

static void tell_of_uncounted(const struct project *project)
{
    g_autofree char *names = shell_line(project->unseen);
    if (*names)
        say_once(phrase("computing in %s takes no virtual time, since mpicc did not compile it; "
                        "--compute measured includes it",
                        names));
}

void twin_substitute(struct program *program, const struct build_request *request)
{
    if (!program->is_linked_with_us || program->stand_in ||
        !(request->is_instrumented || request->counts_blocks) ||
        g_strcmp0(g_getenv("MPISIM_REBUILD"), "no") == 0)
        return;
    struct phrase problem = {""};
    struct recipe recipe;
    int file = -1;
    if (recipe_read(&recipe, program->executable, &problem)) {
        struct build_request own = *request;
        own.is_sanitized |= recipe.is_sanitized;
        file = twin_of(&recipe, &own, &problem);
    }
    if (file >= 0) {
        g_free(program->executable);
        program->executable = path_of(file);
        g_autofree char *own = g_strdup_printf("/proc/self/fd/%d", file);
        program->own_descriptor = g_intern_string(own);
        program->is_built_by_us = true;
        program->needs_preloading = false;
        project_note_gaps(&recipe.project, program->executable, request->gaps);
        if (!request->is_instrumented)
            tell_of_uncounted(&recipe.project);
    } else if (program->is_built_by_us || json_array_size(recipe.links) > 0) {
        say_once(request->is_instrumented
                     ? phrase("%s is checked as it is, with fewer checks of memory: %s",
                              program->arguments[0], problem.text)
                     : phrase("%s runs as it is, and its computing is not counted: %s",
                              program->arguments[0], problem.text));
    }
    recipe_clear(&recipe);
}
