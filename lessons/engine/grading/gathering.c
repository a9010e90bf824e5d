/* Brings a hand-in's files into its sandbox, as the student had them. */
#include <elf.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/tools/folder.h"
#include "base/tools/text.h"
#include "launcher/build/python.h"
#include "lessons/engine/grading/archives.h"
#include "lessons/engine/grading/work.h"

static const struct allowance one_hand_in = {UINT64_C(64) << 20, 2000};
enum { MOST_NESTED_ARCHIVES = 3, MOST_NAMES_LISTED = 5 };

char *work_text(const struct student_work *self, const char *file)
{
    g_autofree char *path = g_build_filename(self->folder, file, NULL);
    char *text;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

bool is_named_among(const GPtrArray *names, const char *file)
{
    FOR_EACH_POINTER (const char, name, names)
        if (strcmp(basename(name), basename(file)) == 0)
            return true;
    return false;
}

bool work_has_unchanged(const struct student_work *self, const GPtrArray *names, const char *file)
{
    FOR_EACH_POINTER (const char, name, names) {
        g_autofree char *original = lesson_file(self->exercise->lesson, name), *text = NULL;
        if (strcmp(basename(name), basename(file)) != 0 ||
            !g_file_get_contents(original, &text, NULL, NULL))
            continue;
        g_autofree char *own = work_text(self, file);
        g_auto(GStrv) lines = text_split_lines(own), wanted = text_split_lines(text);
        return g_strv_equal((const char *const *)lines, (const char *const *)wanted);
    }
    return false;
}

bool work_is_source(const struct student_work *self, const char *file)
{
    return language_of(file) != LANGUAGE_NONE || (self->may_be_python && is_python_source(file));
}

static bool may_be_python(const struct student_work *self)
{
    FOR_EACH_POINTER (const char, name, self->exercise->start)
        if (is_python_source(name))
            return true;
    FOR_EACH_POINTER (const char, file, self->files) {
        g_autofree char *text = is_python_source(file) ? work_text(self, file) : NULL;
        if (text && strstr(text, "mpi4py"))
            return true;
    }
    return false;
}

static void list_files(struct student_work *self)
{
    g_autoptr(GPtrArray) all = folder_list(self->folder);
    g_ptr_array_set_size(self->files, 0);
    FOR_EACH_POINTER (const char, name, all) {
        g_autofree char *path = g_build_filename(self->folder, name, NULL);
        if (!is_litter(name) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(self->files, g_strdup(name));
    }
    self->may_be_python = may_be_python(self);
}

struct gathering {
    struct student_work *work;
    struct allowance used;
    struct phrase refusal, *problem;
};

static void copy_file(struct gathering *self, const char *path, const struct stat *status,
                      const char *name)
{
    self->used.bytes += (uint64_t)status->st_size;
    self->used.files++;
    fail(&self->refusal, allowance_objection(one_hand_in, self->used));
    g_autofree char *copy = g_build_filename(self->work->folder, name, NULL);
    if (!failed(&self->refusal))
        file_copy(path, copy, self->problem);
}

/* A link inside a student's folder could lead to the solution, or to another student's work. */
static void copy_part(struct gathering *self, const struct part *part)
{
    struct stat status;
    if (stat(part->path, &status) == 0 && S_ISREG(status.st_mode))
        copy_file(self, part->path, &status, part->name);
    g_autoptr(GPtrArray) inner = folder_list(part->path);
    FOR_EACH_POINTER (const char, file, inner) {
        g_autofree char *path = g_build_filename(part->path, file, NULL),
                        *name = g_build_filename(part->name, file, NULL);
        if (is_litter(file) || lstat(path, &status) != 0)
            continue;
        if (S_ISREG(status.st_mode))
            copy_file(self, path, &status, name);
        else if (S_ISLNK(status.st_mode))
            work_note(self->work, phrase("%s is a link, and was left out.", name));
        else if (S_ISDIR(status.st_mode) && access(path, R_OK | X_OK) != 0)
            fail(self->problem, phrase("cannot open %s: %s", path, strerror(errno)));
    }
}

static bool is_mentioned(const struct student_work *self, const char *name)
{
    FOR_EACH_POINTER (const char, file, self->files) {
        g_autofree char *text = work_text(self, file);
        if (strcmp(file, name) != 0 && strstr(text, name))
            return true;
    }
    return false;
}

/* Canvas calls a file that is sent again grid-1.h, and the program still asks for grid.h. Of
 * part-1.c and part-2.c, neither is such a file. */
static void restore_names(struct student_work *self)
{
    g_autoptr(GRegex) suffix = g_regex_new("-\\d{1,2}(?=(\\.[^.]*)?$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) plain = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH_POINTER (const char, file, self->files)
        g_ptr_array_add(plain, g_regex_replace_literal(suffix, file, -1, 0, "", 0, NULL));
    for (guint i = 0; i < plain->len; i++) {
        int alike = 0;
        FOR_EACH_POINTER (const char, other, plain)
            alike += strcmp(other, plain->pdata[i]) == 0;
        g_autofree char *from = g_build_filename(self->folder, self->files->pdata[i], NULL),
                        *to = g_build_filename(self->folder, plain->pdata[i], NULL);
        if (strcmp(from, to) != 0 && (alike == 1 || is_named_among(self->files, to)) &&
            !is_mentioned(self, self->files->pdata[i]))
            rename(from, to);
    }
    list_files(self);
}

static bool has_source(const struct student_work *self)
{
    FOR_EACH_POINTER (const char, file, self->files)
        if (work_is_source(self, file))
            return true;
    return false;
}

/* An archive beside source files holds data, or an older version. */
static void unpack_archives(struct gathering *self)
{
    struct student_work *work = self->work;
    for (int depth = 0; depth < MOST_NESTED_ARCHIVES && !has_source(work); depth++) {
        FOR_EACH_POINTER (const char, file, work->files) {
            g_autofree char *path = g_build_filename(work->folder, file, NULL),
                            *folder = g_path_get_dirname(path),
                            *aside = g_build_filename(work->sandbox->folder, "archive", NULL);
            if (is_archive(file) && rename(path, aside) == 0)
                archive_unpack(aside, folder, one_hand_in, &self->used, &self->refusal,
                               self->problem);
            unlink(aside);
        }
        list_files(work);
    }
}

/* What was compiled elsewhere may not come from these sources. */
static void remove_compiled(struct student_work *self)
{
    FOR_EACH_POINTER (const char, file, self->files) {
        g_autofree char *path = g_build_filename(self->folder, file, NULL),
                        *start = work_text(self, file);
        if (g_str_has_prefix(start, ELFMAG) ||
            g_regex_match_simple("\\.(o|a|s?mod|gch|pch|pyc)$", file, G_REGEX_RAW, 0))
            unlink(path);
    }
    list_files(self);
}

static void enter_subfolder(struct student_work *self)
{
    g_autofree char *common = NULL;
    FOR_EACH_POINTER (const char, file, self->files) {
        if (!work_is_source(self, file) && !is_header(file) && !is_makefile(file))
            continue;
        common = common ? common : g_strdup(file);
        size_t shared = 0;
        for (size_t i = 0; common[i] && common[i] == file[i]; i++)
            shared = file[i] == '/' ? i + 1 : shared;
        common[shared] = '\0';
    }
    g_autofree char *outer = self->folder;
    self->folder = g_build_filename(outer, common, NULL);
    list_files(self);
}

static void lay_file(struct student_work *self, const char *name, const char *file,
                     struct phrase *problem)
{
    g_autofree char *original = lesson_file(self->exercise->lesson, name),
                    *path = g_build_filename(self->folder, file, NULL);
    file_copy(original, path, problem);
}

/* A given one also replaces a copy in a subfolder, which a source there would find first. Students
 * leave out a start header that they have not changed. */
static void lay_lesson_files(struct student_work *self, struct phrase *problem)
{
    const struct exercise *exercise = self->exercise;
    FOR_EACH_POINTER (const char, name, exercise->given) {
        FOR_EACH_POINTER (const char, file, self->files) {
            if (strcmp(basename(file), basename(name)) != 0)
                continue;
            if (!work_has_unchanged(self, exercise->given, file))
                work_note(self, phrase("%s may not be changed, so the given one was used.", file));
            lay_file(self, name, file, problem);
        }
        lay_file(self, name, basename(name), problem);
    }
    FOR_EACH_POINTER (const char, name, exercise->start)
        if (is_header(name) && !is_named_among(self->files, name))
            lay_file(self, name, basename(name), problem);
    list_files(self);
}

static bool reject_as_empty(struct student_work *self)
{
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < MIN(self->files->len, MOST_NAMES_LISTED); i++)
        g_string_append_printf(names, "%s%s", i ? ", " : "", (char *)self->files->pdata[i]);
    g_string_append(names, self->files->len > MOST_NAMES_LISTED ? ", ..." : "");
    return work_reject(
        self, "missing",
        names->len
            ? phrase("There is no C, C++, Fortran or mpi4py source file, only: %s", names->str)
            : phrase("No source file was handed in."));
}

bool work_gather(struct student_work *self, const struct hand_in *hand_in, struct phrase *problem)
{
    struct gathering gathering = {self, .problem = problem};
    self->folder = g_build_filename(self->sandbox->folder, "work", NULL);
    self->files = g_ptr_array_new_with_free_func(g_free);
    self->notes = ARRAY_OF(struct phrase);
    if (hand_in->is_late)
        work_note(self, phrase("It was handed in late."));
    FOR_EACH_IN (const struct part, part, hand_in->parts) {
        self->hand_in_path = part->path;
        copy_part(&gathering, part);
    }
    list_files(self);
    if (hand_in->has_numbered_copies)
        restore_names(self);
    unpack_archives(&gathering);
    if (failed(&gathering.refusal))
        return work_reject(self, "refused",
                           phrase("The hand-in is refused: %s.", gathering.refusal.text));
    if (!has_source(self))
        return reject_as_empty(self);
    remove_compiled(self);
    enter_subfolder(self);
    lay_lesson_files(self, problem);
    return !failed(problem);
}

void work_clear(struct student_work *self)
{
    g_free(self->folder);
    g_ptr_array_unref(self->files);
    g_array_unref(self->notes);
    g_free(self->make_log);
}
