#include "cli/check/rehearsal.h"

#include "cli/cli.h"
#include "model/private_files.h"
#include "tracer/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INPUT_CHUNK = 1 << 16, MOST_OUTPUT_BYTES = 1 << 20 };

struct rehearsal {
    bool is_shown;
    char *files;
    GArray *outputs; /* a descriptor for each rank */
    /* Input that can be rewound is; other input is recorded as the program takes it. */
    off_t input_start;
    GByteArray *input;
    bool input_has_ended;
    guint fed;
    int feed[2];
    struct event *can_feed, *has_input;
};

static char *top_folder;

static void remove_top_folder(void)
{
    folder_remove(top_folder);
}

struct rehearsal *rehearsal_new(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("mpisim-XXXXXX", &error);
    if (!folder)
        refuse(phrase("cannot make a folder for the program's files: %s", error->message));
    top_folder = realpath(folder, NULL);
    at_quick_exit(remove_top_folder);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE,
                  &(struct rlimit){MIN(files.rlim_max, files.rlim_cur + MOST_STEERED_RANKS),
                                   files.rlim_max});
    struct rehearsal *rehearsal = g_new(struct rehearsal, 1);
    *rehearsal = (struct rehearsal){
        .files = g_build_filename(top_folder, "files", NULL),
        .outputs = g_array_new(false, false, sizeof(int)),
        .input_start = isatty(STDIN_FILENO) ? -1 : lseek(STDIN_FILENO, 0, SEEK_CUR),
        .input = g_byte_array_new(),
        /* Reading the terminal would stop a job in the background. */
        .input_has_ended = isatty(STDIN_FILENO) && tcgetpgrp(STDIN_FILENO) != getpgrp()};
    return rehearsal;
}

void rehearsal_go_apart(struct rehearsal *self)
{
    top_folder = g_strdup_printf("%s/%d", top_folder, getpid());
    mkdir(top_folder, 0700);
    g_free(self->files);
    self->files = g_build_filename(top_folder, "files", NULL);
    /* Input that has not been recorded yet never comes. A file needs a position of its own. */
    int input[2];
    if (self->input_start < 0 ? pipe2(input, O_CLOEXEC) != 0
                              : (input[0] = open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC)) < 0)
        refuse(phrase("cannot pass on the input: %s", strerror(errno)));
    dup2(input[0], STDIN_FILENO);
}

static void close_outputs(struct rehearsal *rehearsal)
{
    for (guint i = 0; i < rehearsal->outputs->len; i++)
        close(g_array_index(rehearsal->outputs, int, i));
    g_array_set_size(rehearsal->outputs, 0);
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    close_outputs(rehearsal);
    remove_top_folder();
    g_array_unref(rehearsal->outputs);
    g_byte_array_unref(rehearsal->input);
    g_free(rehearsal->files);
    g_free(rehearsal);
}

void rehearsal_set_shown(struct rehearsal *rehearsal, bool is_shown)
{
    rehearsal->is_shown = is_shown;
}

static void feed(evutil_socket_t source, short what, void *context)
{
    struct rehearsal *self = context;
    if (what & EV_READ) {
        guint8 chunk[INPUT_CHUNK];
        ssize_t bytes = read(source, chunk, sizeof chunk);
        self->input_has_ended = bytes == 0 || (bytes < 0 && errno != EAGAIN && errno != EINTR);
        g_byte_array_append(self->input, chunk, (guint)MAX(bytes, 0));
    }
    ssize_t written =
        self->fed < self->input->len
            ? write(self->feed[1], self->input->data + self->fed, self->input->len - self->fed)
            : 0;
    self->fed += (guint)MAX(written, 0);
    if (self->fed < self->input->len) {
        event_add(self->can_feed, NULL);
    } else if (!self->input_has_ended) {
        event_add(self->has_input, NULL);
    } else {
        close(self->feed[1]);
        self->feed[1] = -1;
    }
}

void rehearsal_begin(struct rehearsal *self, struct event_base *events)
{
    close_outputs(self);
    if (self->input_start >= 0) {
        lseek(STDIN_FILENO, self->input_start, SEEK_SET);
        return;
    }
    if (pipe2(self->feed, O_CLOEXEC) != 0)
        refuse(phrase("cannot pass on the input: %s", strerror(errno)));
    evutil_make_socket_nonblocking(self->feed[1]);
    self->fed = 0;
    self->can_feed = event_new(events, self->feed[1], EV_WRITE, feed, self);
    self->has_input = event_new(events, STDIN_FILENO, EV_READ, feed, self);
    feed(self->feed[1], EV_WRITE, self);
}

int rehearsal_stream(struct rehearsal *self, int rank, int stream, int usual)
{
    if (stream == STDIN_FILENO)
        return rank == 0 && self->input_start < 0 ? fcntl(self->feed[0], F_DUPFD_CLOEXEC, 3)
                                                  : usual;
    if (self->is_shown)
        return usual;
    if (stream == STDERR_FILENO)
        return open("/dev/null", O_WRONLY | O_CLOEXEC);
    int output = memfd_create("output", MFD_CLOEXEC);
    g_array_append_val(self->outputs, output);
    return fcntl(output, F_DUPFD_CLOEXEC, 3);
}

char **rehearsal_environment(const struct rehearsal *self, char **environment)
{
    environment = g_environ_setenv(environment, PRIVATE_FILES_VARIABLE, self->files, true);
    environment = environment_prepend(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
    return environment_prepend(environment, "LD_PRELOAD", PRIVATE_FILES_LIBRARY);
}

void rehearsal_end(struct rehearsal *self)
{
    folder_remove(self->files);
    if (self->input_start >= 0)
        return;
    event_free(self->can_feed);
    event_free(self->has_input);
    close(self->feed[0]);
    if (self->feed[1] >= 0)
        close(self->feed[1]);
}

char *rehearsal_output(const struct rehearsal *self)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < self->outputs->len; i++) {
        int output = g_array_index(self->outputs, int, i);
        size_t start = text->len, bytes = (size_t)lseek(output, 0, SEEK_END);
        if (start + bytes > MOST_OUTPUT_BYTES)
            return g_string_free(text, true);
        g_string_set_size(text, start + bytes);
        ssize_t got = pread(output, text->str + start, bytes, 0);
        g_string_truncate(text, start + (size_t)MAX(0, got));
        g_string_append_c(text, '\n');
    }
    for (size_t i = 0; i < text->len; i++)
        if (!text->str[i])
            text->str[i] = '?';
    return g_string_free(text, false);
}
