/* A rank's standard streams and open files.
 *
 * The three streams are made anew on the startup heap, so each rank has its own. What they write is
 * counted, so that a repeated run need not show it again. */
#undef _FORTIFY_SOURCE /* which would define read and open itself */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "libmpi_sim/light/light.h"

static FILE **newest_stream; /* the C library's list, of which each rank has its own head */

static char output_buffer[BUFSIZ]; /* no variable, as it is empty at most switches */

static ssize_t send_packet(int stream, const void *data, size_t bytes)
{
    struct job_rank *slot = &library->job->ranks[running->number];
    struct output_packet packet = {running->number, stream, slot->output_piece};
    struct iovec parts[] = {{&packet, sizeof packet},
                            {(void *)data, MIN(bytes, MOST_PACKET_BYTES)}};
    slot->has_printed = true;
    return TEMP_FAILURE_RETRY(writev(library->job->light.output_socket, parts, 2)) < 0
               ? -1
               : (ssize_t)parts[1].iov_len;
}

void streams_note_end(void)
{
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (library->job->light.output_socket)
            send_packet(stream, "", 0);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
REPLACEMENT ssize_t write(int descriptor, const void *data, size_t bytes)
{
    if (!is_rank_running() || (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO))
        return REPLACED(write)(descriptor, data, bytes);
    struct light_run *run = &library->job->light;
    size_t done = 0;
    for (ssize_t count; done < bytes; done += (size_t)count) {
        const char *rest = (const char *)data + done;
        count = run->output_socket ? send_packet(descriptor, rest, bytes - done)
                                   : REPLACED(write)(descriptor, rest, bytes - done);
        if (count <= 0)
            return done > 0 ? (ssize_t)done : count;
        if (!run->output_socket)
            stream_tally_add(&run->written[descriptor - STDOUT_FILENO], rest, (size_t)count);
    }
    return (ssize_t)done;
}

/* gfortran's messages go this way. */
REPLACEMENT ssize_t writev(int descriptor, const struct iovec *parts, int count)
{
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
        return REPLACED(writev)(descriptor, parts, count);
    ssize_t total = 0;
    for (int i = 0; i < count && total >= 0; i++) {
        ssize_t written = write(descriptor, parts[i].iov_base, parts[i].iov_len);
        total = written < 0 ? written : total + written;
    }
    return total;
}

/* Only rank 0 has input. */
REPLACEMENT ssize_t read(int descriptor, void *data, size_t bytes)
{
    if (descriptor == STDIN_FILENO && running->number > 0)
        return 0;
    ssize_t count = REPLACED(read)(descriptor, data, bytes);
    if (descriptor == STDIN_FILENO && count > 0 && library)
        library->job->light.is_repeatable &= library->job->light.is_input_seekable;
    return count;
}

static void refuse_standard(int descriptor)
{
    if (is_rank_running() && descriptor >= 0 && descriptor <= STDERR_FILENO)
        light_give_up(phrase("a rank closes a standard stream"));
}

REPLACEMENT int close(int descriptor)
{
    refuse_standard(descriptor);
    return REPLACED(close)(descriptor);
}

REPLACEMENT int fclose(FILE *stream)
{
    refuse_standard(stream->_fileno);
    return REPLACED(fclose)(stream);
}

static void note_change_to_files(void)
{
    if (library)
        library->job->light.is_repeatable = false;
}

/* All ranks draw on one process's descriptors. */
static void note_opening(bool has_failed, bool changes)
{
    if (has_failed && errno == EMFILE && is_rank_running())
        light_give_up(phrase("the ranks together have too many files open"));
    if (changes && !has_failed)
        note_change_to_files();
}

#define OPENS(name)                                                             \
    REPLACEMENT int name(const char *path, int flags, ...)                      \
    {                                                                           \
        va_list rest;                                                           \
        va_start(rest, flags);                                                  \
        mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg(rest, mode_t) : 0; \
        va_end(rest);                                                           \
        int descriptor = REPLACED(name)(path, flags, mode);                     \
        note_opening(descriptor < 0, (flags & O_ACCMODE) != O_RDONLY);          \
        return descriptor;                                                      \
    }                                                                           \
    REPLACEMENT FILE *f##name(const char *path, const char *mode)               \
    {                                                                           \
        FILE *stream = REPLACED(f##name)(path, mode);                           \
        note_opening(!stream, *mode != 'r' || strchr(mode, '+'));               \
        return stream;                                                          \
    }
#define CHANGES_FILES(name, parameters, ...) \
    REPLACEMENT int name parameters          \
    {                                        \
        note_change_to_files();              \
        return REPLACED(name)(__VA_ARGS__);  \
    }

OPENS(open)
OPENS(open64)
CHANGES_FILES(remove, (const char *path), path)
CHANGES_FILES(unlink, (const char *path), path)
CHANGES_FILES(rename, (const char *path, const char *other), path, other)
CHANGES_FILES(mkdir, (const char *path, mode_t mode), path, mode)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static ssize_t write_stream(void *descriptor, const char *data, size_t bytes)
{
    ssize_t written = write((int)(intptr_t)descriptor, data, bytes);
    return MAX(0, written);
}

static ssize_t read_stream(void *descriptor, char *data, size_t bytes)
{
    return read((int)(intptr_t)descriptor, data, bytes);
}

static int seek_stream(void *descriptor, off64_t *offset, int whence)
{
    *offset =
        !descriptor && running->number > 0 ? 0 : lseek((int)(intptr_t)descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static FILE *new_stream(int descriptor)
{
    FILE *stream =
        fopencookie((void *)(intptr_t)descriptor, descriptor == STDIN_FILENO ? "r" : "w",
                    (cookie_io_functions_t){read_stream, write_stream, seek_stream, NULL});
    stream->_fileno = descriptor;
    return stream;
}

/* The module is initialised first of all, since libstdc++ remembers the streams that it finds. */
__attribute__((constructor)) static void replace_streams(void)
{
    stdin = new_stream(STDIN_FILENO);
    stdout = new_stream(STDOUT_FILENO);
    stderr = new_stream(STDERR_FILENO);
}

void streams_prepare(void)
{
    /* Where a full buffer cuts the output decides its order, so this is the C library's size. */
    struct stat status = {0};
    fstat(STDOUT_FILENO, &status);
    size_t bytes = status.st_blksize > 0 ? MIN((size_t)status.st_blksize, BUFSIZ) : BUFSIZ;
    setvbuf(stdout, output_buffer, _IOLBF, bytes);
    setvbuf(stderr, NULL, _IONBF, 0);
    if (isatty(STDIN_FILENO))
        setvbuf(stdin, NULL, _IOLBF, 0);
    newest_stream = (FILE **)dlsym(RTLD_DEFAULT, "_IO_list_all");
    variables_add((void *)newest_stream, sizeof(FILE *));

    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

void streams_switch(struct light_rank *from, const struct light_rank *to)
{
    from->held_bytes = stdout->_IO_buf_base == output_buffer
                           ? (uint32_t)(stdout->_IO_write_ptr - output_buffer)
                           : 0;
    if (from->held_bytes > sizeof output_buffer)
        from->held_bytes = 0; /* it has not been written to yet */
    if (from->held_bytes > 0 && !from->held_output)
        from->held_output = heap_take_shared(sizeof output_buffer);
    if (from->held_bytes > 0)
        memcpy(from->held_output, output_buffer, from->held_bytes);
    if (to->held_bytes > 0)
        memcpy(output_buffer, to->held_output, to->held_bytes);
}

void streams_close(void)
{
    while (newest_stream && *newest_stream != stderr)
        fclose(*newest_stream);
}
