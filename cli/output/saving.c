#include "cli/output/saving.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/resource_limits.h"
#include "base/tools/folder.h"
#include "launcher/build/compiler.h"

/* Interned paths. */
static GPtrArray *inputs, *outputs;

/* Also if the file is yet to be made. */
static bool is_same_name(const char *first, const char *second)
{
    g_autofree char *folder = g_path_get_dirname(first), *other_folder = g_path_get_dirname(second);
    return is_same_file(first, second) ||
           (strcmp(basename(first), basename(second)) == 0 && is_same_file(folder, other_folder));
}

static bool is_among(const GPtrArray *paths, const char *path)
{
    for (guint i = 0; paths && i < paths->len; i++)
        if (is_same_name(paths->pdata[i], path))
            return true;
    return false;
}

static void remember(GPtrArray **paths, const char *path)
{
    *paths = *paths ? *paths : g_ptr_array_new();
    g_ptr_array_add(*paths, (char *)g_intern_string(path));
}

void saving_protect(const char *input)
{
    if (input && *input)
        remember(&inputs, input);
}

/* The descriptor that the shell has opened on the file, or -1. Opening that anew would empty a log
 * that is being appended to. */
static int descriptor_for(const char *path)
{
    if (strcmp(path, "-") == 0)
        return STDOUT_FILENO;
    g_autofree char *folder = g_path_get_dirname(path);
    int named = is_same_file(folder, "/proc/self/fd") ? (int)strtol(basename(path), NULL, 10) : -1;
    const int descriptors[] = {named, STDOUT_FILENO, STDERR_FILENO};
    struct stat file, open_file;
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors) && stat(path, &file) == 0; i++)
        if (fstat(descriptors[i], &open_file) == 0 && file.st_dev == open_file.st_dev &&
            file.st_ino == open_file.st_ino && fcntl(descriptors[i], F_GETFL) & O_ACCMODE)
            return descriptors[i];
    return -1;
}

/* A pipe, a device, or a file that has no name to be given to another. */
static bool is_written_in_place(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_nlink == 0);
}

/* With its links followed. The caller frees it. */
static char *target_of(const char *path)
{
    char *target = realpath(path, NULL);
    return target ? target : g_strdup(path);
}

/* 0 or an error number. A file that nobody may write is kept even from root. */
static int permission_to_write(const char *path)
{
    struct stat status;
    g_autofree char *target = target_of(path), *folder = g_path_get_dirname(target);
    if (stat(path, &status) != 0)
        return !*path || errno != ENOENT ? errno : access(folder, W_OK) == 0 ? 0 : errno;
    if (S_ISDIR(status.st_mode) || !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return S_ISDIR(status.st_mode) ? EISDIR : EACCES;
    return access(path, W_OK) == 0 && (is_written_in_place(path) || access(folder, W_OK) == 0)
               ? 0
               : errno;
}

static bool is_source_file(const char *path)
{
    static const char *const other_endings[] = {".h", ".hh", ".hpp", ".hxx", ".inc", ".py", NULL};
    const char *ending = strrchr(path, '.');
    return language_of(path) != LANGUAGE_NONE || (ending && g_strv_contains(other_endings, ending));
}

struct phrase saving_objection(const char *path)
{
    if (descriptor_for(path) >= 0)
        return (struct phrase){""};
    int error = permission_to_write(path);
    if (error)
        return phrase("cannot write '%s': %s", path, strerror(error));
    g_autofree char *target = target_of(path);
    if (is_written_in_place(path))
        return (struct phrase){""};
    if (is_source_file(path) || is_source_file(target))
        return phrase("'%s' names a program; give the result a file of its own", path);
    if (is_among(inputs, path) || is_same_file(path, "/dev/stdin"))
        return phrase("'%s' is also an input; give the result a file of its own", path);
    if (is_among(outputs, path))
        return phrase("two results would go to the same file, '%s'; give each its own", path);
    return (struct phrase){""};
}

void saving_announce(const char *path)
{
    if (!path)
        return;
    refuse_if(saving_objection(path));
    remember(&outputs, path);
}

static int create_draft(const struct saving *self)
{
    return open(self->draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
}

/* With no name, it is not left behind, however mpisim ends. NFS has no O_TMPFILE. */
static int open_nameless(const struct saving *self)
{
    g_autofree char *folder = g_path_get_dirname(self->target);
    int file = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (file < 0 && (file = create_draft(self)) >= 0)
        unlink(self->draft);
    return file;
}

struct saving saving_begin(const char *path)
{
    struct saving self = {.path = path};
    int descriptor = descriptor_for(path), file;
    fflush(stdout);
    if (descriptor >= 0) {
        file = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    } else if (is_written_in_place(path)) {
        file = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    } else {
        self.target = target_of(path);
        g_autofree char *folder = g_path_get_dirname(self.target);
        self.draft = g_strdup_printf("%s/.mpisim-%08x", folder, g_random_int());
        file = open_nameless(&self);
    }
    if (file < 0 || !(self.out = fdopen(file, "w")))
        refuse(phrase("cannot write '%s': %s", path, failure_cause(errno).text));
    return self;
}

static bool name_draft(const struct saving *self)
{
    g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", fileno(self->out));
    if (linkat(AT_FDCWD, nameless, AT_FDCWD, self->draft, AT_SYMLINK_FOLLOW) == 0)
        return true;
    int copy = create_draft(self);
    ssize_t bytes = -1;
    for (off_t at = 0; copy >= 0 && (bytes = sendfile(copy, fileno(self->out), &at, INT_MAX)) > 0;)
        continue;
    return copy >= 0 && close(copy) == 0 && bytes == 0;
}

/* No signal is taken while the draft has a name. Returns 0 or an error number. */
static int put_in_place(const struct saving *self)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    struct stat old;
    bool is_named = name_draft(self);
    if (is_named && stat(self->target, &old) == 0)
        chmod(self->draft, old.st_mode & ACCESSPERMS);
    int error = is_named && rename(self->draft, self->target) == 0 ? 0 : errno;
    if (error)
        unlink(self->draft);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return error;
}

void saving_end(struct saving self, struct phrase problem)
{
    int error = fflush(self.out) != 0 || ferror(self.out) ? (errno ? errno : EIO)
                : self.draft && !*problem.text            ? put_in_place(&self)
                                                          : 0;
    fclose(self.out);
    g_free(self.draft);
    g_free(self.target);
    if (error || *problem.text)
        refuse(phrase("cannot write '%s': %s", self.path,
                      (*problem.text ? problem : failure_cause(error)).text));
}
