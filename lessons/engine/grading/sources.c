/* Which of a hand-in's source files make its program. Students also hand in the serial version, a
 * test, an older copy, and files that only an #include uses. */
#include "base/tools/words.h"
#include "lessons/engine/grading/work.h"
#include "lessons/engine/python_files.h"

struct source_file {
    const char *file;
    char *code; /* without its comments */
    bool is_imported, uses_mpi;
};

static void source_clear(void *cleared)
{
    g_free(((struct source_file *)cleared)->code);
}

static bool has(const struct source_file *source, const char *pattern)
{
    return g_regex_match_simple(pattern, source->code, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool is_fortran(const char *file)
{
    return language_of(file) == LANGUAGE_FORTRAN;
}

static struct source_file source_read(const struct student_work *work, const char *file)
{
    g_autofree char *text = work_text(work, file);
    g_autoptr(GRegex) comment =
        g_regex_new(is_python_source(file) ? "()#.*"
                    : is_fortran(file)     ? "()!.*"
                                           : "(\"(?:[^\"\\\\\\n]|\\\\.)*+\")|//.*|/\\*(?s:.*?)\\*/",
                    G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    char *code = g_regex_replace(comment, text, -1, 0, "\\1 ", 0, NULL);
    struct source_file source = {file, .code = code ? code : g_steal_pointer(&text)};
    source.uses_mpi = has(&source, is_python_source(file) ? "\\bmpi4py\\b" : "(?i)\\bmpi");
    return source;
}

/* A script may leave all of MPI to a module. A test that imports the program is no main program. */
static void follow_imports(GArray *sources)
{
    FOR_EACH_IN (struct source_file, script, sources)
        FOR_EACH_IN (struct source_file, module, sources) {
            if (script == module || !is_python_source(script->file) ||
                g_regex_match_simple("(^|/)(test|plot)[^/]*$", script->file, G_REGEX_RAW, 0) ||
                !python_imports(script->code, module->file))
                continue;
            module->is_imported = true;
            script->uses_mpi |= module->uses_mpi;
        }
}

/* Under #ifdef, it is a module's test of itself. */
static bool has_main(const struct source_file *source)
{
    if (is_python_source(source->file))
        return !source->is_imported && strcmp(basename(source->file), "__init__.py") != 0;
    if (is_fortran(source->file))
        return has(source, "(?i)^\\W*program\\s+\\w+\\s*$");
    return has(source, "\\bmain\\s*\\([^;{}\"]*\\)[\\w\\s>-]*\\{") &&
           !has(source, "#\\s*(ifdef|if\\s+(0|defined))\\b([^#]|#\\s*include)*?\\bmain\\s*\\(");
}

static bool is_included(const GArray *sources, const char *file)
{
    g_autofree char *name = g_regex_escape_string(basename(file), -1),
                    *pattern = g_strdup_printf("(?i:include)\\s*[\"'<](.*/)?%s[\"'>]", name);
    FOR_EACH_IN (const struct source_file, source, sources)
        if (source->file != file && has(source, pattern))
            return true;
    return false;
}

static int depth_of(const char *file)
{
    int depth = 0;
    for (; *file; file++)
        depth += *file == '/';
    return depth;
}

/* A student who has written a program under another name may hand in the start files too. */
static bool is_unused_start(const struct student_work *work, const char *file)
{
    const GPtrArray *start = work->exercise->start;
    FOR_EACH_POINTER (const char, other, work->files)
        if (is_named_among(start, other) && !work_has_unchanged(work, start, other))
            return false;
    return is_named_among(start, file);
}

/* Each sign outweighs those after it. */
static int likelihood_of(const struct student_work *work, const struct source_file *source)
{
    enum { DEEPEST = 15 };
    const bool signs[] = {
        is_named_among(work->exercise->given, source->file), !is_unused_start(work, source->file),
        source->uses_mpi, is_named_among(work->exercise->start, source->file),
        is_python_source(source->file) == is_python_source(work->exercise->start->pdata[0])};
    int likelihood = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        likelihood = 2 * likelihood + signs[i];
    return likelihood * (DEEPEST + 1) + DEEPEST - MIN(depth_of(source->file), DEEPEST);
}

/* The files with a main program that are likeliest to be meant. */
static GPtrArray *likeliest_mains(const struct student_work *work, const GArray *sources)
{
    GPtrArray *best = g_ptr_array_new();
    int most = -1;
    FOR_EACH_IN (const struct source_file, source, sources) {
        if (!has_main(source) || likelihood_of(work, source) < most)
            continue;
        if (likelihood_of(work, source) > most)
            g_ptr_array_set_size(best, 0);
        most = likelihood_of(work, source);
        g_ptr_array_add(best, (char *)source->file);
    }
    return best;
}

static size_t shared_start(const char *one, const char *other)
{
    size_t length = 0;
    while (one[length] && one[length] == other[length])
        length++;
    return length;
}

/* Of several files with one name, only the nearest to the main program counts. */
static bool has_nearer_namesake(const GArray *sources, const char *file, const char *main_file)
{
    g_autofree char *home = g_strndup(main_file, (gsize)(basename(main_file) - main_file));
    FOR_EACH_IN (const struct source_file, other, sources) {
        int nearer = COMPARE(shared_start(other->file, home), shared_start(file, home));
        if (strcmp(basename(other->file), basename(file)) == 0 &&
            (nearer > 0 || (nearer == 0 && depth_of(other->file) < depth_of(file))))
            return true;
    }
    return false;
}

GPtrArray *work_sources(struct student_work *self)
{
    g_autoptr(GArray) sources = array_of(sizeof(struct source_file), source_clear);
    FOR_EACH_POINTER (const char, file, self->files)
        if (work_is_source(self, file) && (!is_named_among(self->exercise->given, file) ||
                                           is_named_among(self->exercise->given_sources, file)))
            g_array_append_vals(sources, (struct source_file[]){source_read(self, file)}, 1);
    follow_imports(sources);
    g_autoptr(GPtrArray) mains = likeliest_mains(self, sources);
    if (mains->len > 1) {
        g_autofree char *names = shell_line(mains);
        work_reject(self, "ambiguous",
                    phrase("There are several programs, and neither a Makefile nor a name says "
                           "which is meant: %s",
                           names));
        return NULL;
    }
    /* Python files may all import each other. */
    const char *first = g_array_index(sources, struct source_file, 0).file,
               *main_file = mains->len                ? mains->pdata[0]
                            : is_python_source(first) ? first
                                                      : "";
    GPtrArray *chosen = words_new();
    FOR_EACH_IN (const struct source_file, source, sources) {
        if (source->file == main_file || is_included(sources, source->file) ||
            (is_python_source(source->file) && !has_main(source)))
            continue;
        if (!has_main(source) && !is_python_source(main_file) &&
            !has_nearer_namesake(sources, source->file, main_file))
            words_add(chosen, "%s", source->file);
        else if (!is_named_among(self->exercise->given, source->file))
            work_note(self, phrase("%s was taken for no part of the program.", source->file));
    }
    /* Last, since a first file that links alone would get the others as its arguments. */
    if (*main_file)
        words_add(chosen, "%s", main_file);
    return chosen;
}
