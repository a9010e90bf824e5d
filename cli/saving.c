/* A failed write must not cost the user the file that was there. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

bool is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

struct saving saving_begin(const char *path)
{
    struct saving self = {.path = path};
    struct stat status = {.st_mode = S_IFREG | 0666};
    if (strcmp(path, "-") == 0) {
        self.out = fdopen(dup(STDOUT_FILENO), "w");
    } else if (g_str_has_prefix(path, "/dev/") || g_str_has_prefix(path, "/proc/") ||
               (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        self.out = fopen(path, "we");
    } else {
        self.target = realpath(path, NULL);
        self.draft = g_strconcat(self.target ? self.target : path, ".XXXXXX", NULL);
        int file = g_mkstemp_full(self.draft, O_WRONLY | O_CLOEXEC, (int)(status.st_mode & 0777));
        self.out = file < 0 ? NULL : fdopen(file, "w");
    }
    if (!self.out)
        refuse(phrase("cannot write '%s': %s", path, strerror(errno)));
    return self;
}

void saving_end(struct saving self, struct phrase problem)
{
    bool has_failed = ferror(self.out);
    if ((fclose(self.out) != 0 || has_failed ||
         (self.draft && !*problem.text &&
          rename(self.draft, self.target ? self.target : self.path) != 0)) &&
        !*problem.text)
        problem = phrase("%s", strerror(errno));
    if (*problem.text && self.draft)
        unlink(self.draft);
    g_free(self.draft);
    free(self.target);
    if (*problem.text)
        refuse(phrase("cannot write '%s': %s", self.path, problem.text));
}
