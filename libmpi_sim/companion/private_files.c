/* Preloaded into the ranks of `mpisim check`, and into what they start. A file is copied into the
 * private folder, under its whole path, when it is first changed; from then on the copy is used. */
#include "model/private_files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define ORIGINAL(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))

/* A link to this stands for a file that the program has removed. Opening it finds nothing. */
#define REMOVED "/proc/self/removed"

enum { LONGEST_PATH = 2 * PATH_MAX, COPIED_AT_ONCE = 1 << 30 };

enum intent { TO_READ, TO_CHANGE, TO_REPLACE };

struct path {
    char text[LONGEST_PATH];
};

static bool exists(const char *path, struct stat *status)
{
    return ORIGINAL(lstat)(path, status) == 0;
}

static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        ORIGINAL(mkdir)(path, 0700);
    }
}

static void copy_file(const char *from, const char *to, mode_t mode, enum intent intent)
{
    int source = ORIGINAL(open)(from, O_RDONLY | O_CLOEXEC),
        copy = ORIGINAL(open)(to, O_WRONLY | O_CREAT | O_CLOEXEC, mode);
    while (intent == TO_CHANGE && sendfile(copy, source, NULL, COPIED_AT_ONCE) > 0)
        continue;
    close(source);
    close(copy);
}

/* The path with its links followed, as far as it exists. */
static bool resolve(const char *path, char whole[PATH_MAX])
{
    char parent[PATH_MAX];
    if (realpath(path, whole))
        return true;
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *slash = memrchr(path, '/', length), *name = slash ? slash + 1 : path;
    if (length >= PATH_MAX || length == 0 || strcmp(path, ".") == 0)
        return false;
    snprintf(parent, sizeof parent, "%.*s", slash ? (int)(slash - path) + (slash == path) : 1,
             slash ? path : ".");
    if (!resolve(parent, whole))
        return false;
    size_t used = strlen(whole);
    return snprintf(whole + used, PATH_MAX - used, "/%.*s", (int)(path + length - name), name) <
           (int)(PATH_MAX - used);
}

static bool has_parent(char *path)
{
    struct stat status;
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool is_there = exists(*path ? path : "/", &status);
    *slash = '/';
    return is_there;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *place_of(int folder, const char *path, enum intent intent, struct path *private)
{
    const char *top = getenv(PRIVATE_FILES_VARIABLE);
    char whole[PATH_MAX];
    struct stat status;
    if (!top || !path || !*path || (intent == TO_READ && !exists(top, &status)) ||
        starts_with(path, "/dev/") || starts_with(path, "/proc/"))
        return path;
    snprintf(private->text, sizeof private->text, "/proc/self/fd/%d/%s", folder, path);
    if (!resolve(folder == AT_FDCWD || *path == '/' ? path : private->text, whole))
        return path;
    char *public = starts_with(whole, top) ? whole + strlen(top) : whole;
    snprintf(private->text, sizeof private->text, "%s%s", top, public);
    bool is_private = exists(private->text, &status);
    if (is_private && S_ISLNK(status.st_mode) && intent != TO_READ)
        ORIGINAL(unlink)(private->text);
    if (is_private && (!S_ISDIR(status.st_mode) || !exists(public, &status)))
        return private->text;
    bool is_there = exists(public, &status);
    if (intent == TO_READ || (is_there && !S_ISREG(status.st_mode)))
        return public == whole ? path : strcpy(private->text, public);
    if (has_parent(public))
        make_parents(private->text);
    if (is_there)
        copy_file(public, private->text, status.st_mode, intent);
    return private->text;
}

static enum intent intent_of(int flags)
{
    return flags & O_TRUNC                         ? TO_REPLACE
           : flags & (O_WRONLY | O_RDWR | O_CREAT) ? TO_CHANGE
                                                   : TO_READ;
}

static enum intent intent_of_mode(const char *mode)
{
    return *mode == 'w' ? TO_REPLACE : *mode == 'a' || strchr(mode, '+') ? TO_CHANGE : TO_READ;
}

#define PLACE(path, intent) place_of(AT_FDCWD, path, intent, &(struct path){""})

static int open_in(int folder, const char *path, int flags, va_list rest)
{
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    return ORIGINAL(openat)(folder, place_of(folder, path, intent_of(flags), &(struct path){""}),
                            flags, mode);
}

static int remove_in(int folder, const char *path)
{
    struct path private;
    struct stat status;
    if (fstatat(folder, place_of(folder, path, TO_READ, &private), &status, 0) != 0)
        return -1;
    const char *place = place_of(folder, path, TO_REPLACE, &private),
               *top = getenv(PRIVATE_FILES_VARIABLE);
    if (top && !starts_with(place, top))
        return 0; /* a folder or a pipe of the user's stays */
    if (ORIGINAL(unlinkat)(folder, place, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0) != 0)
        return -1;
    return top && exists(place + strlen(top), &status) ? symlink(REMOVED, place) : 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int file = open_in(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return file;
}

int openat(int folder, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int file = open_in(folder, path, flags, rest);
    va_end(rest);
    return file;
}

int creat(const char *path, mode_t mode)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

FILE *fopen(const char *path, const char *mode)
{
    return ORIGINAL(fopen)(PLACE(path, intent_of_mode(mode)), mode);
}

FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    return ORIGINAL(freopen)(PLACE(path, intent_of_mode(mode)), mode, stream);
}

int truncate(const char *path, off_t bytes)
{
    return ORIGINAL(truncate)(PLACE(path, TO_CHANGE), bytes);
}

int access(const char *path, int mode)
{
    return ORIGINAL(access)(PLACE(path, TO_READ), mode);
}

int stat(const char *path, struct stat *status)
{
    return ORIGINAL(stat)(PLACE(path, TO_READ), status);
}

int mkdir(const char *path, mode_t mode)
{
    return ORIGINAL(mkdir)(PLACE(path, TO_CHANGE), mode);
}

int mkfifo(const char *path, mode_t mode)
{
    return ORIGINAL(mkfifo)(PLACE(path, TO_CHANGE), mode);
}

int chdir(const char *path)
{
    return ORIGINAL(chdir)(PLACE(path, TO_READ));
}

int unlinkat(int folder, const char *path, int flags)
{
    (void)flags;
    return remove_in(folder, path);
}

int unlink(const char *path)
{
    return remove_in(AT_FDCWD, path);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    struct path old, new;
    struct stat status;
    if (fstatat(from_folder, place_of(from_folder, from, TO_READ, &old), &status, 0) != 0)
        return -1;
    const char *source = place_of(from_folder, from, TO_CHANGE, &old),
               *top = getenv(PRIVATE_FILES_VARIABLE);
    const char *target = place_of(to_folder, to, TO_REPLACE, &new);
    if (top && !(starts_with(source, top) && starts_with(target, top))) {
        errno = EXDEV;
        return -1;
    }
    if (ORIGINAL(renameat2)(from_folder, source, to_folder, target, flags) != 0)
        return -1;
    return top && exists(source + strlen(top), &status) ? symlink(REMOVED, source) : 0;
}

int renameat(int from_folder, const char *from, int to_folder, const char *to)
{
    return renameat2(from_folder, from, to_folder, to, 0);
}

int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

#define SAME_AS(function) __attribute__((alias(#function)))
int remove(const char *path) SAME_AS(unlink);
int rmdir(const char *path) SAME_AS(unlink);
int open64(const char *path, int flags, ...) SAME_AS(open);
int openat64(int folder, const char *path, int flags, ...) SAME_AS(openat);
int creat64(const char *path, mode_t mode) SAME_AS(creat);
FILE *fopen64(const char *path, const char *mode) SAME_AS(fopen);
FILE *freopen64(const char *path, const char *mode, FILE *stream) SAME_AS(freopen);
int truncate64(const char *path, off64_t bytes) SAME_AS(truncate);

int stat64(const char *path, struct stat64 *status)
{
    return ORIGINAL(stat64)(PLACE(path, TO_READ), status);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
